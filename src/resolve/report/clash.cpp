#include "report/clash.hpp"

#include <algorithm>
#include <map>

namespace gpuenv::resolve {
namespace {

bool is_request(const Reason* reason) {
  return reason->wanted && !reason->unmet &&
         (reason->kind == Because::requested || reason->kind == Because::requested_conda ||
          reason->kind == Because::requested_direct || reason->kind == Because::requested_constraint);
}

/// Starting from one pin, this rules out each candidate whose dependency can no longer be met.
class Consequences {
 public:
  Consequences(const std::vector<const Reason*>& conflict, const Reason& pin) : clash_{{&pin}, &pin} {
    out_.emplace(pin.object, ~pin.wanted.value());
    for (std::size_t before = 0; before < clash_.reasons.size();) {
      before = clash_.reasons.size();
      for (const Reason* reason : conflict) apply(*reason);
    }
  }

  /// Returns the clash if the pin leaves nothing for `request`.
  [[nodiscard]] std::optional<Clash> with(const Reason& request) const {
    if (clash_.dependency == nullptr || request.object == clash_.pin->object ||
        request.kind == Because::requested_constraint || !is_unmet(request)) {
      return std::nullopt;
    }
    Clash clash{{&request, clash_.pin}, clash_.pin, clash_.dependency};
    std::set<const SolverPackage*> reached{request.object};
    // A reason was applied after those of its object, so going backwards meets it before them.
    for (auto each = clash_.reasons.rbegin(); each != clash_.reasons.rend(); ++each) {
      if (!reached.contains((*each)->subject)) continue;
      clash.reasons.push_back(*each);
      reached.insert((*each)->object);
    }
    return reached.contains(clash.pin->object) ? std::optional(clash) : std::nullopt;
  }

 private:
  [[nodiscard]] bool is_unmet(const Reason& reason) const {
    const auto out = out_.find(reason.object);
    return reason.wanted && out != out_.end() && reason.wanted->is_subset_of(out->second);
  }

  void apply(const Reason& reason) {
    const bool is_dependency = reason.kind == Because::depends && !reason.unmet && is_unmet(reason);
    if (reason.subject == nullptr || (!is_dependency && reason.kind != Because::yanked)) return;
    CandidateSet& out = out_.try_emplace(reason.subject, reason.subject->size()).first->second;
    if (reason.versions.is_subset_of(out)) return;
    out = out | reason.versions;
    clash_.reasons.push_back(&reason);
    const auto count = [](const Reason* each) { return each != nullptr ? each->wanted.value().count() : 0; };
    if (reason.object == clash_.pin->object && count(&reason) > count(clash_.dependency)) clash_.dependency = &reason;
  }

  Clash clash_;
  std::map<const SolverPackage*, CandidateSet> out_;
};

}  // namespace

std::optional<Clash> find_clash(const std::vector<const Reason*>& conflict) {
  std::vector<const Reason*> requests;
  std::ranges::copy_if(conflict, std::back_inserter(requests), is_request);
  for (const Reason* pin : requests) {
    const Consequences consequences(conflict, *pin);
    for (const Reason* request : requests) {
      if (auto clash = consequences.with(*request)) return clash;
    }
  }
  return std::nullopt;
}

}  // namespace gpuenv::resolve
