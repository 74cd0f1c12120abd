// The bridge between packages and the solver. Each `Node` is one of the solver's packages, and knows
// its own ecosystem's rules; the `Search` owns the nodes and remembers why each incompatibility holds.
#pragma once

#include <functional>
#include <memory>
#include <set>

#include "gpuenv/solver/solver.hpp"
#include "problem.hpp"

namespace gpuenv::resolve {

using solver::CandidateSet;
using solver::Choices;
using solver::Term;

class Search;
class Interpreters;

/// The order of decisions. What comes earlier keeps its best candidate longer.
enum class Stage { framework, component, supply, compiler, python, conda, pip_wishes, pypi, extra, last };

/// The solution, as the nodes write it down.
struct Draft {
  lock::Target target;
  std::vector<Choice> stack;
  Strings warnings;
  std::string cause;  // of the first cost

  void add_cost(const std::string& its_cause, std::string warning) {
    if (cause.empty()) cause = its_cause;
    warnings.push_back(std::move(warning));
  }
};

class Node {
 public:
  explicit Node(Search& search) : search_(search) {}
  virtual ~Node() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  /// Candidates are ordered from newest to oldest, at least roughly.
  [[nodiscard]] virtual std::size_t size() const = 0;
  [[nodiscard]] virtual std::string version(std::size_t candidate) const = 0;

  /// What tells `candidates` from others of the same versions: " (cu118)".
  [[nodiscard]] virtual std::string qualifier(const CandidateSet& /*candidates*/) const { return ""; }

  /// States what holds whichever candidate is tried.
  virtual void introduce() {}
  [[nodiscard]] virtual Stage stage() const = 0;
  /// The stage in which it is decided.
  [[nodiscard]] virtual Stage turn(const CandidateSet& /*allowed*/) const { return stage(); }
  /// Within its stage; lower goes first.
  [[nodiscard]] virtual int precedence(const CandidateSet& /*allowed*/) const { return 0; }
  virtual std::size_t choose(const CandidateSet& allowed, const Choices& so_far) = 0;
  /// States what `candidate` entails, unless that is stated already.
  virtual void examine(std::size_t candidate, const Choices& so_far) = 0;
  virtual void record(std::size_t /*candidate*/, const Choices& /*solution*/, Draft& /*draft*/) {}

  template <class Predicate>
  [[nodiscard]] CandidateSet where(Predicate holds) const {
    return CandidateSet::where(size(), holds);
  }
  [[nodiscard]] CandidateSet all() const { return ~CandidateSet(size()); }
  [[nodiscard]] CandidateSet only(std::size_t candidate) const { return CandidateSet::only(size(), candidate); }
  [[nodiscard]] Term in(CandidateSet candidates) const { return Term::in(id, std::move(candidates)); }
  [[nodiscard]] Term not_in(const CandidateSet& candidates) const { return Term::not_in(id, candidates); }

  solver::PackageId id = 0;

 protected:
  [[nodiscard]] Search& search() const { return search_; }

 private:
  Search& search_;
};

/// One line of a refusal: "<subject> <its versions> <statement>", or a line of the manifest.
struct Fact {
  const Node* subject = nullptr;  // null for what the manifest asks
  CandidateSet versions;
  std::string statement;               // empty for a fact that is not worth a line
  const Node* object = nullptr;        // whose facts come next
  std::optional<CandidateSet> wanted;  // of the object, if the fact requires it
  Location where;
  std::string cause;
  std::string hint;
  /// Said only when nothing else is said of its subject.
  bool incidental = false;
  /// Names a cost, not an impossibility. It is tolerated when nothing works without it.
  std::string cost;
};

inline Fact asked(const Location& where, const std::string& what) {
  return {.statement = "asks for " + std::string(trim(what)), .where = where};
}

/// What one attempt teaches the next.
struct Lessons {
  std::set<std::string> tolerated_costs;
  std::set<std::string> bounded;                  // projects that a recipe's constraint is about, whoever installs them
  std::set<std::string> decide_early;             // projects that kept losing to earlier decisions
  std::map<std::string, std::string> from_conda;  // project to the conda package that also installs it
  std::map<std::string, Strings> wheel_tags;      // of releases that the Python tried would have to build
  std::set<std::string> opened_indexes;           // of the frameworks' own, those that a chosen build is on
  std::map<std::string, const python::IndexFile*> direct;  // of the projects that have a place of their own
  TextMap private_indexes;  // of the projects that a private project needs, and that its index has
};

/// Thrown after a lesson that the attempt so far does not agree with. Lessons only grow, so this ends.
struct Restart {};

class Search final : public solver::Provider {
 public:
  /// Without `distributions` it is a plan, and has no packages.
  Search(const Problem& problem, Lessons& lessons, Distributions* distributions);
  ~Search() override;

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] Lessons& lessons() const { return lessons_; }
  [[nodiscard]] bool is_planning() const { return distributions_ == nullptr; }
  [[nodiscard]] Distributions& distributions() const { return *distributions_; }
  [[nodiscard]] Catalog& catalog() const;
  Interpreters& interpreters();

  [[nodiscard]] Node* find(const std::string& key) const;
  /// The node under `key`, made from `arguments` at first use.
  template <class Kind, class... Arguments>
  Kind& node(const std::string& key, Arguments&&... arguments) {
    Node* known = find(key);
    return static_cast<Kind&>(
        known != nullptr ? *known : add(key, std::make_unique<Kind>(*this, std::forward<Arguments>(arguments)...)));
  }
  /// Runs `action` once something else has brought that node in, which spares a fetch if nothing does.
  void when_present(const std::string& key, std::function<void()> action);

  /// `fact`'s subject at its versions, together with `others`, cannot be.
  void forbid(Fact fact, std::vector<Term> others = {});
  /// `fact`'s subject needs `object` at one of `wanted`, whenever `conditions` hold.
  void require(Fact fact, const Node& object, const CandidateSet& wanted, std::vector<Term> conditions = {});

  solver::Result run();
  [[nodiscard]] const std::vector<std::unique_ptr<Node>>& nodes() const { return nodes_; }
  [[nodiscard]] const Fact& fact(std::size_t reason) const { return facts_.at(reason); }

  int urgency(solver::PackageId package, const CandidateSet& allowed) override;
  std::size_t choose(solver::PackageId package, const CandidateSet& allowed, const Choices& so_far) override;
  std::vector<solver::Incompatibility> discover(solver::PackageId package, std::size_t candidate,
                                                const Choices& so_far) override;

 private:
  Node& add(const std::string& key, std::unique_ptr<Node> node);

  const Problem& problem_;
  Lessons& lessons_;
  Distributions* distributions_;
  std::unique_ptr<Interpreters> interpreters_;
  std::vector<std::unique_ptr<Node>> nodes_;
  std::map<std::string, Node*> by_key_;
  std::multimap<std::string, std::function<void()>> waiting_;
  std::vector<Fact> facts_;
  std::vector<solver::Incompatibility> news_;
};

}  // namespace gpuenv::resolve
