#include "gpuenv/workflow/diff.hpp"

namespace gpuenv::workflow {

bool names_lockfile(const std::string& argument) {
  return fs::is_regular_file(argument) || argument.ends_with(".lock");
}

lock::Lockfile lockfile_at(const std::string& revision, const fs::path& file, const Settings& settings) {
  const auto git = [&](Strings arguments) {
    arguments.insert(arguments.begin(), "git");
    return os::run({std::move(arguments), settings.environment, fs::absolute(file).parent_path()});
  };
  if (revision.starts_with('-') || !git({"rev-parse", "--verify", "--quiet", revision + "^{commit}"}).ok()) {
    throw Error(Failure::input, "'" + revision + "' is neither a lockfile nor a git revision here");
  }
  const std::string name = revision + ":./" + file.filename().string();
  const os::Outcome shown = git({"cat-file", "blob", name});
  return shown.ok() ? lock::parse_lockfile(parse_yaml(shown.output, name)) : lock::Lockfile();
}

}  // namespace gpuenv::workflow
