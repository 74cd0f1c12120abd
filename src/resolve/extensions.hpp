// Projects that are compiled against a framework: which releases fit, and for which GPUs they are built.
#pragma once

#include "search.hpp"

namespace gpuenv::resolve {

/// For a plan: refuses a wish that no release of its recipe can meet.
void state_planned_extension(Search& search, const manifest::PipWish& wish);
/// For a lock: holds each project that has a recipe to it, once something brings it in.
void attach_extensions(Search& search);

/// Gives a package that is built inside the environment its variables, below those of the manifest.
void set_build_variables(const Search& search, const Choices& solution, lock::Package& package, Draft& draft);

}  // namespace gpuenv::resolve
