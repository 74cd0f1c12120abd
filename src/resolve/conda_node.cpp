#include "conda_node.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "distributions.hpp"
#include "explain.hpp"
#include "interpreters.hpp"
#include "pypi_node.hpp"
#include "virtual_packages.hpp"

namespace gpuenv::resolve {
namespace {

constexpr std::uint64_t milliseconds_a_day = 86'400'000;

Strings sorted(Strings texts) {
  std::sort(texts.begin(), texts.end());
  return texts;
}

}  // namespace

CondaNode::CondaNode(Search& search, std::string name) : Node(search), name_(std::move(name)) {
  const Problem& problem = search.problem();
  const Strings channels = problem.channels_of(name_);
  source_ = channels.front();
  for (const std::string& source : channels) {
    try {
      for (const conda::Record& record : search.catalog().channel(source, problem.host.platform).records(name_)) {
        const auto day = static_cast<std::int64_t>(record.timestamp / milliseconds_a_day);
        if (day <= problem.manifest.exclude_newer.value_or(day)) builds_.push_back(&record);
        source_ = source;
      }
    } catch (const Error& error) {
      throw source_error(error, source);
    }
    if (!builds_.empty()) break;
  }
}

python::Version CondaNode::python_version(std::size_t candidate) const {
  return python::Version::parse(version(candidate)).value_or(python::Version{});
}

bool CondaNode::installs_python_project(std::size_t candidate) const {
  const Strings& depends = build(candidate).depends;
  return name_ != "python_abi" && std::any_of(depends.begin(), depends.end(), [](const std::string& spec) {
           return conda::spec_name(spec) == "python";
         });
}

const CandidateSet& CondaNode::matching(const conda::MatchSpec& spec) {
  const auto [entry, added] = matches_.try_emplace(spec.str());
  if (added) entry->second = where([&](std::size_t i) { return spec.matches(build(i)); });
  return entry->second;
}

void CondaNode::be_required(Fact fact, const CandidateSet& wanted, std::string_view typed,
                            std::vector<Term> conditions) {
  if (wanted.empty()) {
    const Platform platform = search().problem().host.platform;
    fact.statement += fmt::format(", but {} has no such {} for {}{}", source_, size() == 0 ? "package" : "build",
                                  to_string(platform), search().problem().up_to_date_limit());
    if (!typed.empty()) fact.hint = nearest_versions(*this, typed);
    if (size() == 0 && fact.subject == nullptr) {
      fact.hint = did_you_mean(name_, search().catalog().channel(source_, platform).names());
    }
  }
  search().require(std::move(fact), *this, wanted, std::move(conditions));
}

CandidateSet CondaNode::pinned(const CandidateSet& allowed) const {
  const lock::Package* pin = search().problem().pin(true, name_);
  if (pin == nullptr) return CandidateSet(size());
  const CandidateSet same_file = allowed & where([&](std::size_t i) { return build(i).file == pin->file; });
  return !same_file.empty() ? same_file
                            : allowed & where([&](std::size_t i) { return build(i).version.str() == pin->version; });
}

int CondaNode::precedence(const CandidateSet& allowed) const {
  const auto& wishes = search().problem().wishes.conda;
  const bool wished = std::any_of(wishes.begin(), wishes.end(),
                                  [&](const manifest::CondaWish& wish) { return wish.spec.name() == name_; });
  return allowed.count() == 1 ? 0 : search().problem().pin(true, name_) != nullptr ? 1 : wished ? 2 : 3;
}

std::size_t CondaNode::choose(const CandidateSet& allowed, const Choices& /*so_far*/) {
  CandidateSet choice = pinned(allowed);
  if (choice.empty()) {
    choice = name_ == "python" ? search().interpreters().preferred(allowed, search().lessons().wheel_tags) : allowed;
  }
  const std::vector<std::size_t> members = choice.members();
  std::size_t best = members.front();
  for (std::size_t i = 1; i < members.size() && conda::are_variants(build(members[i]), build(best)); ++i) {
    if (has_newer_dependencies(members[i], best)) best = members[i];
  }
  return best;
}

/// Whether, of the dependencies that both have, `a` admits newer versions more often than `b` does.
bool CondaNode::has_newer_dependencies(std::size_t a, std::size_t b) {
  const auto newest = [&](const std::string& text) -> std::optional<conda::Version> {
    const auto spec = conda::MatchSpec::parse(text);
    if (!spec || is_virtual(spec->name())) return std::nullopt;
    CondaNode& dependency = conda_node(search(), spec->name());
    const std::vector<std::size_t> members = dependency.matching(*spec).members();
    return members.empty() ? std::nullopt : std::optional(dependency.build(members.front()).version);
  };
  int lead = 0;
  for (const std::string& mine : build(a).depends) {
    if (contains(build(b).depends, mine)) continue;
    for (const std::string& theirs : build(b).depends) {
      if (conda::spec_name(mine) != conda::spec_name(theirs) || contains(build(a).depends, theirs)) continue;
      const auto my_newest = newest(mine);
      const auto their_newest = newest(theirs);
      if (my_newest && their_newest && *my_newest != *their_newest) lead += *my_newest > *their_newest ? 1 : -1;
    }
  }
  return lead > 0;
}

void CondaNode::examine(std::size_t candidate, const Choices& /*so_far*/) {
  note_python_project(candidate);
  for (const std::string& text : build(candidate).depends) state(text, true);
  for (const std::string& text : build(candidate).constrains) state(text, false);
}

/// One incompatibility covers every build that has this same line, so a conflict rules out them all.
void CondaNode::state(const std::string& text, bool required) {
  if (!stated_.emplace(text, required).second) return;
  Fact fact{this,
            where([&](std::size_t i) { return contains(required ? build(i).depends : build(i).constrains, text); }),
            (required ? "needs " : "allows only ") + text};
  const auto spec = conda::MatchSpec::parse(text);
  if (!spec) {
    fact.statement += ", which gpuenv cannot read";
    search().forbid(std::move(fact));
  } else if (is_virtual(spec->name())) {
    if (const auto mismatch = check_virtual(search().problem(), *spec, required)) {
      fact.statement += ", but " + mismatch->reason;
      fact.cause = mismatch->cause;
      search().forbid(std::move(fact));
    }
  } else if (!required) {
    search().when_present(conda_key(spec->name()), [this, fact, spec]() mutable {
      CondaNode& other = conda_node(search(), spec->name());
      fact.object = &other;
      search().forbid(fact, {other.in(~other.matching(*spec))});
    });
  } else if (name_ != "python" || spec->name() != "pip") {  // whether Python brings pip is the problem's to say
    CondaNode& other = conda_node(search(), spec->name());
    other.be_required(std::move(fact), other.matching(*spec));
  }
}

/// The Python side must offer this build as a candidate, or the project could be installed twice.
void CondaNode::note_python_project(std::size_t candidate) {
  if (!installs_python_project(candidate)) return;
  const std::string project = search().problem().book().project_of(name_);
  if (search().lessons().from_conda.emplace(project, name_).second &&
      (search().find(pypi_key(project)) != nullptr || search().lessons().bounded.contains(project))) {
    throw Restart{};
  }
}

void CondaNode::record(std::size_t candidate, const Choices& /*solution*/, Draft& draft) {
  const conda::Record& chosen = build(candidate);
  lock::Package package{.name = name_,
                        .version = chosen.version.str(),
                        .kind = lock::Kind::conda,
                        .source = source_,
                        .file = chosen.file,
                        .depends = sorted(chosen.depends),
                        .subdir = chosen.subdir,
                        .build = chosen.build,
                        .constrains = sorted(chosen.constrains),
                        .site_packages = chosen.site_packages};
  const std::string url =
      search().catalog().channel(source_, search().problem().host.platform).file_url(chosen.subdir, chosen.file);
  search().distributions().measure(package, url, chosen.sha256, chosen.size, search().problem().pin(true, name_));
  for (const Strings* specs : {&chosen.depends, &chosen.constrains}) {
    for (const std::string& text : *specs) {
      if (is_virtual(text)) {
        draft.target.needs.add(needs_of_virtual(search().problem(), conda::MatchSpec::parse(text).value()));
      }
    }
  }
  draft.target.packages.push_back(std::move(package));
}

}  // namespace gpuenv::resolve
