// Carries out an `InstallPlan`. Every installation goes through the same steps, and skips those that its plan does not
// need:
//
//     1. take a lease on the generation to reuse, or claim the standalone prefix
//     2. drop the damaged store entries, then download and build what the store lacks
//     3. link the packages into a new prefix
//     4. give it the bytecode that the store has, and compile the rest if that is wanted
//     5. verify
//     6. switch to the prefix
//
// No environment changes before the last step, so a failure or a kill leaves the old generation current.
#pragma once

#include <functional>

#include "gpuenv/base/reporter.hpp"
#include "gpuenv/install/plan.hpp"
#include "gpuenv/os/process.hpp"
#include "gpuenv/recipe/index.hpp"
#include "gpuenv/verify/report.hpp"

namespace gpuenv::install {

/// What `execute` needs from its caller besides the plan and the packages.
struct Context {
  os::Environment environment;  // These are the user's variables. Packages' code gets them without any credentials.
  const recipe::RecipeIndex* recipes = nullptr;  // If this is null, the built-in recipes give the components' titles.
  /// Checks the prefix before it is put into use. If this is empty, the step is skipped.
  std::function<verify::Report(const prefix::Generation&, const InstallPlan&)> verify;
  /// Decides from the report whether the prefix is put into use. If this is empty, it is when the report is ok.
  std::function<bool(const verify::Report&)> accept;
};

struct Outcome {
  InstallPlan plan;  // This is the plan as it was carried out, which other commands may have made shorter.
  std::optional<prefix::Generation> generation;  // This is empty after a rejection, or if it has yet to be made.
  std::optional<verify::Report> report;
};

/// Carries out the plan. A failed verification does not throw: the outcome then has the action `rejected`, and the
/// report.
Outcome execute(InstallPlan plan, PackageSource& packages, const Context& context, Reporter& reporter);

/// Replaces `execute` in a dry run. It shows the plan's warnings, and changes nothing.
Outcome preview(InstallPlan plan, Reporter& reporter);

}  // namespace gpuenv::install
