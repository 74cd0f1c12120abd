#include "stack/python_series.hpp"

#include "stack/preferred_pythons.hpp"

namespace gpuenv::resolve {

PythonSeriesPackage::PythonSeriesPackage(const StackContext& stack) : stack_(stack) {
  const ResolveRequest& request = stack.request;
  std::set<NumericVersion> minors = request.recipes().pythons();
  // The manifest may name a version that is newer than the table. Whether it exists is for the channel to say.
  const python::Range range = request.requirements.python ? request.requirements.python->range : python::Range{};
  for (const python::Specifier& clause : range.specifiers.clauses) {
    const NumericVersion minor = NumericVersion::of(clause.version.part(0), clause.version.part(1));
    if (range.overlaps(minor)) {
      minors.insert(minor);
    } else if (clause.op == python::Specifier::Op::greater) {
      minors.insert(NumericVersion::of(minor.part(0), minor.part(1) + 1));
    }
  }
  minors_.assign(minors.rbegin(), minors.rend());
}

std::size_t PythonSeriesPackage::choose(const CandidateSet& allowed, const Choices& so_far) {
  CandidateSet choice = allowed;
  for (const PythonPreference* preference : python_preferences(stack_, so_far)) {
    if (const CandidateSet its = overlapping(preference->python); choice.intersects(its)) choice = choice & its;
  }
  return choice.members().front();
}

}  // namespace gpuenv::resolve
