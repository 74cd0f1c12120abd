#include "import/git_date.hpp"

#include "gpuenv/build/git.hpp"
#include "gpuenv/manifest/manifest.hpp"
#include "gpuenv/os/files.hpp"

namespace gpuenv::interop {
namespace {

struct History {
  std::string day;  // This is empty if git cannot tell it.
  std::string doubt;
};

History history_of(const fs::path& given, const os::Environment& environment) {
  const fs::path file = fs::weakly_canonical(fs::absolute(given));
  const std::string name = file.filename().string();
  const auto git = [&](Strings arguments) {
    // A partial clone would otherwise fetch what it lacks.
    arguments.insert(arguments.begin(), {"--literal-pathspecs", "-c", "protocol.allow=never", "-c",
                                         "log.showSignature=false", "-c", "log.follow=false"});
    const os::Outcome outcome = build::run_git(arguments, file.parent_path(), environment);
    return outcome.ok() ? std::optional(outcome.output) : std::nullopt;
  };
  const Strings commit = words(git({"log", "-1", "--date=short", "--format=%cd %P", "--", name}).value_or(""));
  if (commit.empty() || !manifest::parse_day(commit.front())) return {"", "git has no commit of " + name};
  // The oldest commit of a shallow clone has no parent, and seems to add every file.
  if (commit.size() == 1 && git({"rev-parse", "--is-shallow-repository"}).value_or("").starts_with("true")) {
    return {"", "this shallow clone lacks the history of " + name};
  }
  const auto committed = git({"cat-file", "blob", "HEAD:./" + name});
  const bool is_changed = committed && decode_text(*committed) != decode_text(os::try_read_file(file).value_or(""));
  return {commit.front(), is_changed ? name + " has uncommitted changes" : ""};
}

}  // namespace

AsOfChoice choose_as_of(const std::vector<fs::path>& files, bool has_pins, const os::Environment& environment) {
  const auto pins = [&](const std::string& doubt) {
    return has_pins ? AsOfChoice{"pins", "the day of the newest exact pin, since " + doubt} : AsOfChoice{"", doubt};
  };
  if (!os::find_program("git", environment)) return pins("git is not on PATH");
  AsOfChoice choice;
  for (const fs::path& file : files) {
    const History history = history_of(file, environment);
    if (!history.doubt.empty() && (has_pins || (history.day.empty() && choice.value.empty()))) {
      return pins(history.doubt);
    }
    if (history.day > choice.value) {
      choice = {history.day, "the day of the last commit that changed " + file.filename().string()};
    }
  }
  return choice;
}

}  // namespace gpuenv::interop
