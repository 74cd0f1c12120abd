#include "gpuenv/build/trees.hpp"

#include <algorithm>

#include "gpuenv/base/error.hpp"
#include "inputs.hpp"

namespace gpuenv::build {
namespace {

os::Outcome git(const Strings& arguments, const fs::path& directory, os::Environment environment) {
  // The same files on every machine, and no question asked.
  Strings command{"git", "-c", "core.autocrlf=false", "-c", "advice.detachedHead=false"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  environment["GIT_TERMINAL_PROMPT"] = "0";
  environment["SSH_ASKPASS_REQUIRE"] = environment["GCM_INTERACTIVE"] = "never";
  // A hook sets these for the repository that it runs in.
  for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}) environment.erase(name);
  return os::run({command, environment, directory});
}

bool is_debris(const fs::path& path, bool at_top) {
  const std::string name = path.filename().string();
  return contains(Strings{".git", "__pycache__", ".tox", ".nox", ".mypy_cache", ".pytest_cache"}, name) ||
         name.ends_with(".egg-info") || (at_top && (name == "build" || name == "dist")) ||
         fs::exists(path / "pyvenv.cfg") || fs::exists(path / "conda-meta");
}

void add_files(const fs::path& root, const std::string& path, Strings& files) {
  const fs::file_status status = fs::symlink_status(root / path);
  if (path.empty() || fs::is_directory(status)) {
    for (const fs::path& item : os::list_if_readable(root / path)) {
      if (!is_debris(item, path.empty())) add_files(root, (fs::path(path) / item.filename()).string(), files);
    }
  } else if ((fs::is_regular_file(status) || fs::is_symlink(status)) && os::is_contained_path(path)) {
    files.push_back(path);
  }
}

struct Listed {
  Strings tracked;
  Strings untracked{""};  // the whole directory, unless git knows it
};

Listed listed_by_git(const fs::path& directory, const os::Environment& environment) {
  if (!os::find_program("git", environment)) return {};
  const os::Outcome tracked = git({"ls-files", "-z"}, directory, environment);
  if (!tracked.ok() || (tracked.output.empty() && !fs::exists(directory / ".git"))) return {};
  Listed listed{split(tracked.output, '\0'), {}};
  for (const std::string& path :
       split(git({"ls-files", "-zo", "--exclude-standard"}, directory, environment).output, '\0')) {
    fs::path so_far = directory;
    const fs::path parts(path);
    const auto leads_to_debris = [&](const fs::path& part) {
      const bool at_top = so_far == directory;
      return is_debris(so_far /= part, at_top);
    };
    if (std::none_of(parts.begin(), parts.end(), leads_to_debris)) listed.untracked.push_back(path);
  }
  std::erase(listed.tracked, "");
  std::erase(listed.untracked, "");
  return listed.tracked.empty() && listed.untracked.empty() ? Listed() : listed;
}

/// git lists a submodule as one path.
Strings files_under(const fs::path& directory, const Strings& paths) {
  Strings files;
  for (const std::string& path : paths) add_files(directory, path, files);
  return files;
}

/// Without a terminal ssh cannot ask anyway. This also ends its wait for a host that does not answer.
os::Environment with_batch_ssh(const fs::path& directory, os::Environment environment) {
  if (!environment.contains("GIT_SSH") && !git({"config", "core.sshCommand"}, directory, environment).ok()) {
    environment.emplace("GIT_SSH_COMMAND", "ssh -o BatchMode=yes -o ConnectTimeout=30");
  }
  return environment;
}

}  // namespace

SourceFiles source_files(const fs::path& directory, const os::Environment& environment) {
  const Listed listed = listed_by_git(directory, environment);
  SourceFiles found =
      select_build_inputs(directory, files_under(directory, listed.tracked), files_under(directory, listed.untracked));
  std::sort(found.files.begin(), found.files.end());
  found.files.erase(std::unique(found.files.begin(), found.files.end()), found.files.end());
  return found;
}

std::optional<Sha256> digest_of_definition(const fs::path& directory) {
  if (!fs::exists(directory / "pyproject.toml") && !fs::exists(directory / "setup.py")) return std::nullopt;
  std::string digests;
  for (const char* name : definition_files) {
    digests += Sha256::of(decode_text(os::try_read_file(directory / name).value_or(""))).hex();
  }
  for (const fs::path& place : {directory, directory / "requirements"}) {
    for (const fs::path& file : os::list_directory(place)) {
      if (file.extension() != ".txt" || (place == directory && !file.filename().native().starts_with("requirements"))) {
        continue;
      }
      digests += Sha256::of(decode_text(os::try_read_file(file).value_or(""))).hex();
    }
  }
  return Sha256::of(digests);
}

std::string check_out(const std::string& url, const std::string& ref, const fs::path& directory,
                      const os::Environment& environment) {
  if (!os::find_program("git", environment)) {
    throw Error(Failure::other, "git is needed for " + url + ", and not on PATH");
  }
  fs::create_directories(directory);
  const os::Environment unattended = with_batch_ssh(directory, environment);
  const auto must = [&](const Strings& arguments, const std::string& what) {
    const os::Outcome outcome = git(arguments, directory, unattended);
    if (!outcome.ok()) {
      throw Error(Failure::download, what)
          .with_details(last_lines(outcome.errors, 5))
          .with_hint(url.starts_with("ssh://") ? "gpuenv answers no prompt: connect once with ssh to accept the host's "
                                                 "key, and put your own key into ssh-agent"
                                               : "");
    }
    return std::string(trim(outcome.output));
  };
  const auto commit_of = [&](const std::string& name) {
    return std::string(
        trim(git({"rev-parse", "--verify", "--quiet", name + "^{commit}"}, directory, environment).output));
  };
  must({"clone", "--quiet", "--no-checkout", "--", url, "."}, "cannot clone " + url);
  std::string commit = commit_of(ref.empty() ? "HEAD" : ref);
  if (commit.empty()) commit = commit_of("origin/" + ref);
  if (commit.empty()) {
    // A pull request, or a commit that no branch holds.
    must({"fetch", "--quiet", "origin", ref.empty() ? "HEAD" : ref},
         url + " has no branch, tag or commit '" + ref + "'");
    commit = commit_of("FETCH_HEAD");
  }
  must({"checkout", "--quiet", "--detach", commit}, "cannot check out " + commit + " of " + url);
  must({"submodule", "--quiet", "update", "--init", "--recursive"}, "cannot clone the submodules of " + url);
  return commit;
}

}  // namespace gpuenv::build
