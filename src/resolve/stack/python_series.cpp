#include "stack/python_series.hpp"

namespace gpuenv::resolve {

PythonSeriesPackage::PythonSeriesPackage(const ResolveRequest& request) {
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

}  // namespace gpuenv::resolve
