#include "explain.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gpuenv::resolve {
namespace {

constexpr std::size_t max_lines = 14;
constexpr std::size_t max_lines_of_a_kind = 2;

/// Distinct, oldest first.
Strings version_texts(const Node& node, const CandidateSet& versions) {
  std::map<conda::Version, std::string> ordered;
  for (const std::size_t candidate : versions.members()) {
    ordered.emplace(conda::Version::parse(node.version(candidate)).value_or(conda::Version()), node.version(candidate));
  }
  Strings texts;
  for (const auto& entry : ordered) texts.push_back(entry.second);
  return texts;
}

/// One incompatibility covers many versions. Only those that the proof asks for are worth naming.
Fact narrowed(Fact fact, const std::vector<const Fact*>& facts) {
  if (fact.subject == nullptr) return fact;
  CandidateSet by_manifest = fact.subject->all();
  CandidateSet by_any(fact.subject->size());
  for (const Fact* other : facts) {
    if (other->object != fact.subject || !other->wanted) continue;
    by_any = by_any | *other->wanted;
    if (other->subject == nullptr) by_manifest = by_manifest & *other->wanted;
  }
  if (const CandidateSet relevant = fact.versions & by_any & by_manifest; !relevant.empty()) fact.versions = relevant;
  return fact;
}

/// Facts that differ in their subject's versions alone become one.
std::vector<Fact> merged(const std::vector<const Fact*>& facts) {
  std::vector<Fact> result;
  for (const Fact* fact : facts) {
    const auto same = std::find_if(result.begin(), result.end(), [&](const Fact& other) {
      return other.subject == fact->subject && other.statement == fact->statement && other.object == fact->object &&
             other.where.line == fact->where.line;
    });
    Fact relevant = narrowed(*fact, facts);
    if (same == result.end()) {
      result.push_back(std::move(relevant));
    } else if (fact->subject != nullptr) {
      same->versions = same->versions | relevant.versions;
    }
  }
  return result;
}

/// The manifest's lines first; then depth first, so that each line is followed by what it leads to.
class Chain {
 public:
  explicit Chain(const std::vector<Fact>& facts) : facts_(facts) {
    visit(nullptr);
    for (const Fact& fact : facts) visit(fact.subject);
  }

  [[nodiscard]] const std::vector<const Fact*>& facts() const { return ordered_; }

 private:
  void visit(const Node* subject) {
    if (!visited_.insert(subject).second) return;
    std::vector<const Fact*> own;
    for (const Fact& fact : facts_) {
      if (fact.subject == subject) own.push_back(&fact);
    }
    if (std::any_of(own.begin(), own.end(),
                    [](const Fact* fact) { return !fact->incidental && !fact->statement.empty(); })) {
      std::erase_if(own, [](const Fact* fact) { return fact->incidental; });
    }
    // Oldest versions first: they ask for the least, so what stops them is the nearest miss.
    const auto place = [](const Fact* fact) {
      return std::pair(fact->where.line, fact->versions.empty() ? 0 : ~fact->versions.members().back());
    };
    std::stable_sort(own.begin(), own.end(), [&](const Fact* a, const Fact* b) { return place(a) < place(b); });
    std::copy_if(own.begin(), own.end(), std::back_inserter(ordered_),
                 [](const Fact* fact) { return !fact->statement.empty(); });
    for (const Fact* fact : own) visit(fact->object);
  }

  const std::vector<Fact>& facts_;
  std::set<const Node*> visited_;
  std::vector<const Fact*> ordered_;
};

std::string sentence(const Fact& fact) {
  if (fact.subject != nullptr) return describe(*fact.subject, fact.versions) + " " + fact.statement;
  return (fact.where.file.empty() ? "the environment" : fact.where.str()) + " " + fact.statement;
}

Strings lines_of(const std::vector<const Fact*>& chain) {
  Strings lines;
  std::map<std::pair<const Node*, const Node*>, std::size_t> of_a_kind;
  Strings sentences;
  for (const Fact* fact : chain) sentences.push_back(sentence(*fact));
  for (std::size_t i = 0; i < chain.size(); ++i) {
    const Fact* fact = chain[i];
    const auto says_more = [&](const std::string& other) { return other.starts_with(sentences[i] + ", but "); };
    if (contains(lines, sentences[i]) || std::any_of(sentences.begin(), sentences.end(), says_more)) continue;
    const std::size_t count = fact->subject != nullptr ? ++of_a_kind[{fact->subject, fact->object}] : 0;
    if (count <= max_lines_of_a_kind) {
      lines.push_back(sentences[i]);
    } else if (count == max_lines_of_a_kind + 1) {
      lines.push_back("and likewise for other versions of " + fact->subject->name());
    }
  }
  if (lines.size() > max_lines) {
    // The end of the chain says what finally stands in the way.
    const std::size_t surplus = lines.size() - max_lines + 1;
    const auto middle = lines.begin() + max_lines / 2;
    lines.insert(lines.erase(middle, middle + static_cast<std::ptrdiff_t>(surplus)),
                 fmt::format("({} more reasons)", surplus));
  }
  return lines;
}

/// Hardware outranks a mismatch between versions.
std::string main_cause(const std::vector<const Fact*>& chain) {
  std::string cause;
  for (const Fact* fact : chain) {
    if (!fact->cause.empty() &&
        (cause.empty() || (cause.ends_with("-mismatch") && !fact->cause.ends_with("-mismatch")))) {
      cause = fact->cause;
    }
  }
  return cause.empty() ? "package-conflict" : cause;
}

}  // namespace

std::string describe(const Node& node, const CandidateSet& versions) {
  const Strings texts = version_texts(node, versions);
  const std::string span = texts.size() > 2 ? texts.front() + " to " + texts.back() : join(texts, " or ");
  return std::string(trim(node.name() + " " + span)) + node.qualifier(versions);
}

std::string nearest_versions(const Node& node, std::string_view wanted) {
  const Strings texts = version_texts(node, node.all());
  if (texts.empty()) return "";
  wanted = cut(cut(wanted.substr(std::min(wanted.find_first_not_of("=<>!~ "), wanted.size())), ",").first, "*").first;
  // "38" for 3.8, as in py38 and cu118.
  for (const std::string& text : texts) {
    const auto numbers = Dotted::parse(text);
    if (numbers && fmt::format("{}{}", numbers->part(0), numbers->part(1)) == wanted) {
      return fmt::format("did you mean {}.{}?", numbers->part(0), numbers->part(1));
    }
  }
  const auto bound = conda::Version::parse(wanted.ends_with('.') ? wanted.substr(0, wanted.size() - 1) : wanted);
  const auto shared = [&](const std::string& text) {
    return std::mismatch(text.begin(), text.end(), wanted.begin(), wanted.end()).first - text.begin();
  };
  const auto is_final = [](const std::string& text) { return Dotted::parse(text).has_value(); };
  // Of those that begin most like it, the newest below it, or else the oldest.
  const std::string* best = &texts.front();
  for (const std::string& text : texts) {
    const bool below = !bound || conda::Version::parse(text).value_or(conda::Version()) < *bound;
    const auto merit = std::pair(is_final(text), shared(text));
    const auto best_merit = std::pair(is_final(*best), shared(*best));
    if (merit > best_merit || (merit == best_merit && below)) best = &text;
  }
  return fmt::format("did you mean {}?", *best) +
         (*best == texts.back() ? "" : fmt::format(" The newest is {}", texts.back()));
}

Error refusal(const Problem& problem, const std::vector<const Fact*>& facts) {
  const std::vector<Fact> distinct = merged(facts);
  const Chain chain(distinct);
  Error error = Error(Failure::no_solution, "cannot resolve " + problem.title)
                    .with_details(lines_of(chain.facts()))
                    .with_cause(main_cause(chain.facts()));
  for (const Fact* fact : chain.facts()) {
    if (error.location().file.empty()) error = error.at(fact->where);
    if (!contains(error.hints(), fact->hint)) error = error.with_hint(fact->hint);
  }
  return error;
}

}  // namespace gpuenv::resolve
