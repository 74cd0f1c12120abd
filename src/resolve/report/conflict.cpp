#include "report/conflict.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/clash.hpp"
#include "report/sentences.hpp"
#include "report/versions.hpp"

namespace gpuenv::resolve {
namespace {

constexpr std::size_t max_lines = 14;
constexpr std::size_t max_lines_of_a_kind = 2;

/// A reason in words. It may stand for several reasons that differ only in their subject's versions.
struct Line {
  const Reason* reason;
  CandidateSet versions;
  std::string statement;
  bool is_minor = false;  // The line is shown only if its subject has no other.

  [[nodiscard]] const SolverPackage* subject() const { return reason->subject; }
  [[nodiscard]] std::string sentence() const {
    if (subject() != nullptr) return describe(*subject(), versions) + " " + statement;
    return (reason->where.file.empty() ? "the environment" : reason->where.str()) + " " + statement;
  }
};

/// One incompatibility covers many versions, of which only those that the rest of the proof asks for are worth naming.
class RelevantVersions {
 public:
  explicit RelevantVersions(const std::vector<const Reason*>& reasons) {
    for (const Reason* reason : reasons) {
      if (!reason->wanted || reason->object == nullptr) continue;
      Asked& asked = asked_.try_emplace(reason->object, Asked{*reason->wanted, reason->object->all()}).first->second;
      asked.by_any = asked.by_any | *reason->wanted;
      if (reason->subject == nullptr) asked.by_manifest = asked.by_manifest & *reason->wanted;
    }
  }

  [[nodiscard]] CandidateSet of(const Reason& reason) const {
    const auto asked = asked_.find(reason.subject);
    if (asked == asked_.end()) return reason.versions;
    const CandidateSet relevant = reason.versions & asked->second.by_any & asked->second.by_manifest;
    return relevant.empty() ? reason.versions : relevant;
  }

 private:
  struct Asked {
    CandidateSet by_any;
    CandidateSet by_manifest;
  };

  std::map<const SolverPackage*, Asked> asked_;
};

/// Returns a text that is the same for all spellings of a requirement's versions, which two wheels of one release may
/// have.
std::string sorted_clauses(const Reason& reason) {
  const auto requirement = python::Requirement::parse(reason.arguments.at(0));
  const Strings texts = requirement ? split(requirement->specifiers.str(), ',') : reason.arguments;
  const std::set<std::string> clauses(texts.begin(), texts.end());
  return join({clauses.begin(), clauses.end()}, "\n");
}

/// The solver tries every Python before it gives up, but nobody who did not ask for one of these means it.
bool is_about_forgotten_python(const ResolveRequest& request, const Reason& reason) {
  if (reason.kind != Because::no_wheel_for_python) return false;
  const auto minor = NumericVersion::parse(reason.arguments.at(0));
  const auto& asked = request.requirements.python;
  return minor && *minor < NumericVersion::of(3, 6) &&
         (!asked || asked->range.text.empty() || !asked->range.overlaps(*minor));
}

std::vector<Line> merged_lines(const ResolveRequest& request, const std::vector<const Reason*>& reasons) {
  using Key = std::tuple<const SolverPackage*, const SolverPackage*, decltype(Location::line), std::string>;
  const RelevantVersions relevant(reasons);
  std::vector<Line> lines;
  std::map<Key, std::size_t> by_statement;
  std::map<Key, std::size_t> by_clauses;
  for (const Reason* reason : reasons) {
    Line line{reason, relevant.of(*reason), statement_of(request, *reason),
              is_minor(*reason) || is_about_forgotten_python(request, *reason)};
    const auto key = [&](std::string text) {
      return Key(reason->subject, reason->object, reason->where.line, std::move(text));
    };
    const bool is_dependency = reason->kind == Because::depends;
    const Key statement = key(line.statement);
    const Key clauses = key(is_dependency ? sorted_clauses(*reason) : "");
    std::size_t same = by_statement.contains(statement) ? by_statement.at(statement) : lines.size();
    if (is_dependency && by_clauses.contains(clauses)) same = std::min(same, by_clauses.at(clauses));
    if (same == lines.size()) {
      by_statement.emplace(statement, same);
      if (is_dependency) by_clauses.emplace(clauses, same);
      lines.push_back(std::move(line));
    } else if (reason->subject != nullptr) {
      lines[same].versions = lines[same].versions | line.versions;
    }
  }
  return lines;
}

/// Orders the lines: first those of the manifest, and then depth first, so that each is followed by what it leads to.
class Chain {
 public:
  explicit Chain(const std::vector<Line>& lines) : lines_(lines) {
    visit(nullptr);
    for (const Line& line : lines) visit(line.subject());
  }

  [[nodiscard]] const std::vector<const Line*>& lines() const { return ordered_; }

 private:
  void visit(const SolverPackage* subject) {
    if (!visited_.insert(subject).second) return;
    std::vector<const Line*> own;
    for (const Line& line : lines_) {
      if (line.subject() == subject) own.push_back(&line);
    }
    if (std::ranges::any_of(own, [](const Line* line) { return !line->is_minor && !line->statement.empty(); })) {
      std::erase_if(own, [](const Line* line) { return line->is_minor; });
    }
    // The oldest versions come first. They ask for the least, so what stops them is the nearest miss.
    const auto position = [](const Line* line) {
      return std::pair(line->reason->where.line, line->versions.empty() ? 0 : ~line->versions.back());
    };
    std::stable_sort(own.begin(), own.end(), [&](const Line* a, const Line* b) { return position(a) < position(b); });
    std::copy_if(own.begin(), own.end(), std::back_inserter(ordered_),
                 [](const Line* line) { return !line->statement.empty(); });
    for (const Line* line : own) visit(line->reason->object);
  }

  const std::vector<Line>& lines_;
  std::set<const SolverPackage*> visited_;
  std::vector<const Line*> ordered_;
};

/// Drops repetitions, and cuts a long chain in the middle, since its end says what finally stands in the way.
Strings shortened(const std::vector<const Line*>& chain, std::size_t most) {
  // Naming a line's versions takes a pass over its subject's candidates, so only the lines that may be shown get that.
  std::multimap<std::string_view, const Line*> by_statement;
  for (const Line* line : chain) by_statement.emplace(line->statement, line);
  const auto is_said_at_length = [&](const Line& line, const std::string& sentence) {
    const std::string start = line.statement + ", but ";
    for (auto other = by_statement.lower_bound(start); other != by_statement.end() && other->first.starts_with(start);
         ++other) {
      if (other->second->sentence().starts_with(sentence + ", but ")) return true;
    }
    return false;
  };

  Strings kept;
  std::map<std::tuple<const SolverPackage*, const SolverPackage*, bool>, std::size_t> of_a_kind;
  for (const Line* line : chain) {
    const Reason& reason = *line->reason;
    std::size_t& seen = of_a_kind[{reason.subject, reason.object, reason.kind == Because::does_not_fit}];
    if (seen > max_lines_of_a_kind) continue;
    const std::string sentence = line->sentence();
    if (contains(kept, sentence) || is_said_at_length(*line, sentence)) continue;
    const std::size_t count = reason.subject != nullptr ? ++seen : 0;
    if (count <= max_lines_of_a_kind) {
      kept.push_back(sentence);
    } else if (count == max_lines_of_a_kind + 1) {
      kept.push_back("and likewise for other versions of " + reason.subject->name());
    }
  }
  if (kept.size() > most) {
    const std::size_t surplus = kept.size() - most + 1;
    const auto middle = kept.begin() + static_cast<std::ptrdiff_t>(most / 2);
    kept.insert(kept.erase(middle, middle + static_cast<std::ptrdiff_t>(surplus)),
                fmt::format("({} more reasons)", surplus));
  }
  return kept;
}

/// Returns the first cause in the chain, except that the hardware outranks a mismatch between versions.
Cause main_cause(const std::vector<const Line*>& chain) {
  Cause cause = Cause::none;
  for (const Line* line : chain) {
    const Cause its = line->reason->cause;
    if (its != Cause::none && (cause == Cause::none || (is_mismatch(cause) && !is_mismatch(its)))) cause = its;
  }
  return cause == Cause::none ? Cause::package_conflict : cause;
}

}  // namespace

Error explain_conflict(const ResolveRequest& request, const std::vector<const Reason*>& reasons) {
  const std::optional<Clash> clash = find_clash(reasons);
  const std::vector<Line> lines = merged_lines(request, clash ? clash->reasons : reasons);
  const Chain chain(lines);
  Error error = Error(Failure::no_solution, "cannot resolve " + request.title)
                    .with_details(shortened(chain.lines(), max_lines))
                    .with_cause(main_cause(chain.lines()));
  for (const Line* line : chain.lines()) {
    if (error.location().file.empty()) error = error.at(line->reason->where);
    if (const std::string hint = hint_for(*line->reason); !contains(error.hints(), hint)) error = error.with_hint(hint);
  }
  return clash ? error.with_hint(hint_for_clash(*clash->pin, *clash->dependency)) : error;
}

Strings explain_rejection(const ResolveRequest& request, const SolverPackage& package, std::size_t candidate,
                          const std::vector<const Reason*>& reasons, std::size_t most) {
  // The explanation is that of the conflict which asking for the candidate would give.
  const Reason asked{.object = &package, .wanted = package.only(candidate)};
  std::vector<const Reason*> all{&asked};
  std::ranges::copy_if(reasons, std::back_inserter(all), [&](const Reason* reason) {
    return reason->subject != &package || reason->versions.contains(candidate);
  });
  const std::vector<Line> lines = merged_lines(request, all);
  std::vector<const Line*> chain = Chain(lines).lines();
  std::erase_if(chain, [](const Line* line) { return line->reason->kind == Because::also_python_package; });
  return shortened(chain, most);
}

}  // namespace gpuenv::resolve
