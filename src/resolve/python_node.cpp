#include "python_node.hpp"

#include "component_node.hpp"
#include "conda_node.hpp"

namespace gpuenv::resolve {
namespace {

class PlannedPython final : public Node {
 public:
  explicit PlannedPython(Search& search) : Node(search) {
    std::set<Dotted> minors = search.problem().book().pythons();
    // Whether a version newer than the table exists is for the channel to say.
    for (const python::Specifier& clause : wished().specifiers.clauses) {
      if (const Dotted minor = Dotted::of(clause.version.part(0), clause.version.part(1)); wished().overlaps(minor)) {
        minors.insert(minor);
      } else if (clause.op == python::Specifier::Op::greater) {
        minors.insert(Dotted::of(minor.part(0), minor.part(1) + 1));
      }
    }
    minors_.assign(minors.rbegin(), minors.rend());
  }

  [[nodiscard]] std::string name() const override { return "Python"; }
  [[nodiscard]] std::size_t size() const override { return minors_.size(); }
  [[nodiscard]] std::string version(std::size_t candidate) const override { return minors_.at(candidate).str(); }
  [[nodiscard]] Stage stage() const override { return Stage::python; }
  std::size_t choose(const CandidateSet& allowed, const Choices& /*so_far*/) override {
    return allowed.members().front();
  }
  void examine(std::size_t /*candidate*/, const Choices& /*so_far*/) override {}
  void record(std::size_t candidate, const Choices& /*solution*/, Draft& draft) override {
    draft.stack.push_back({.name = "python",
                           .title = name(),
                           .version = most_precise(minors_.at(candidate), wished()),
                           .origin = "conda"});
  }

  [[nodiscard]] CandidateSet overlapping(const python::Range& range) const {
    return where([&](std::size_t i) { return range.overlaps(minors_[i]); });
  }

 private:
  [[nodiscard]] const python::Range& wished() const {
    static const python::Range any;
    const auto& wish = search().problem().wishes.python;
    return wish ? wish->range : any;
  }

  std::vector<Dotted> minors_;
};

}  // namespace

void require_python(Search& search, Fact fact, const python::Range& range) {
  if (search.is_planning()) {
    const auto& python = search.node<PlannedPython>("planned python");
    search.require(std::move(fact), python, python.overlapping(range));
    return;
  }
  CondaNode& python = conda_node(search, "python");
  const bool wished = fact.subject == nullptr;
  // To a recipe, 3.14.0rc1 is 3.14.0.
  const CandidateSet wanted = python.where([&](std::size_t i) {
    return range.contains(wished ? python.python_version(i)
                                 : python::Version{.release = python.python_version(i).release});
  });
  python.be_required(std::move(fact), wanted, wished ? range.text : "");
}

}  // namespace gpuenv::resolve
