#include "silent_install.hpp"

#include "gpuenv/lock/graph.hpp"

namespace gpuenv::workflow {

prefix::Generation install_silently(const CreateOptions& options, const Settings& settings, Reporter& reporter) {
  os::catch_interrupts();
  const install::Outcome outcome = create(options, settings, reporter);
  Strings findings;
  for (const verify::Finding& finding : outcome.report.value().findings()) {
    findings.push_back(finding.cause.str() + ": " + finding.detail);
  }
  if (!outcome.generation) {
    throw Error(Failure::verification, "verification failed, so nothing was installed").with_details(findings);
  }
  Strings changes;
  for (const auto& [before, after] :
       lock::changes_between(outcome.plan.before, outcome.plan.request.target().packages)) {
    changes.push_back(after == nullptr ? "-" + before->name
                                       : (before == nullptr ? "+" : "") + after->name + " " + after->version);
  }
  if (!outcome.plan.before.empty() && !changes.empty()) reporter.note("Changed " + some_of(changes));
  for (const std::string& finding : findings) reporter.warn(finding);
  os::check_interrupt();
  return *outcome.generation;
}

}  // namespace gpuenv::workflow
