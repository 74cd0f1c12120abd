#include "loader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/binary/elf.hpp"
#include "gpuenv/nvidia/library_names.hpp"

namespace gpuenv::verify {
namespace {

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool is_toolkit_library(const std::string& name) {
  return !nvidia::toolkit_stem(name).empty();
}

/// Lines are "\tlibz.so.1 => /lib/libz.so.1 (0x...)", "\tlibz.so.1 => not found", or complaints.
void read_trace(const Context& context, const fs::path& directory, const std::string& output, Trace& trace) {
  for (const std::string& line : split(output, '\n')) {
    const auto [name, rest] = cut(trim(line), " => ");
    if (is_toolkit_library(std::string(name)) && !rest.empty()) {
      const fs::path file = rest.substr(0, rest.rfind(" (0x"));
      trace.toolkit.emplace(name, rest == "not found" ? fs::path() : fs::weakly_canonical(directory / file));
    } else if (contains(line, ": version `") && contains(line, "' not found") && trace.findings.empty()) {
      // Only a warning, since a module that is imported earlier may bring a newer copy.
      trace.findings.push_back(explained(context, line,
                                         {Status::warning, "library-shadowed", std::string(cut(line, ": ").second),
                                          "Take the older copy's folder off LD_LIBRARY_PATH, or upgrade it."}));
    }
  }
}

}  // namespace

std::vector<fs::path> directories_in(const os::Environment& environment, const std::string& variable) {
  std::vector<fs::path> directories;
  for (const std::string& directory : split(os::lookup(environment, variable), ':')) {
    if (!directory.empty()) directories.emplace_back(directory);
  }
  return directories;
}

SearchPath::SearchPath(const Context& context, const std::vector<fs::path>& openers) {
  std::vector<fs::path> after;
  const auto add = [&](const fs::path& opener) {
    if (!is_file(opener)) return;
    const binary::Linkage linkage = binary::read_linkage(opener);
    const std::string origin = fs::canonical(opener).parent_path().string();
    std::vector<fs::path>& list = linkage.run_path.empty() ? directories_ : after;
    for (const std::string& entry : linkage.run_path.empty() ? linkage.rpath : linkage.run_path) {
      list.emplace_back(replace_all(replace_all(entry, "${ORIGIN}", origin), "$ORIGIN", origin));
    }
  };
  std::for_each(openers.begin(), openers.end(), add);
  // conda's Python has its lib directory as DT_RPATH, which the loader ignores for an opener with a DT_RUNPATH.
  if (!openers.empty() && after.empty()) {
    add(context.python);
    after.clear();
  }
  for (const std::vector<fs::path>& more : {directories_in(context.environment, "LD_LIBRARY_PATH"), after}) {
    directories_.insert(directories_.end(), more.begin(), more.end());
  }
}

std::string SearchPath::find(const std::string& name) const {
  const auto found = std::find_if(directories_.begin(), directories_.end(), [&](const fs::path& directory) {
    return directory.is_absolute() && is_file(directory / name);
  });
  return found != directories_.end() ? (*found / name).string() : name;
}

Trace trace(const Context& context, const std::vector<Binary>& binaries, const std::string& package) {
  // LD_PRELOAD splits at spaces, so each directory's files are named from inside it.
  std::map<fs::path, Strings> by_directory;
  for (const Binary& binary : binaries) {
    if (binary.package != package || binary.role != Binary::Role::framework || !is_file(binary.file)) continue;
    const Strings needed = binary::read_linkage(binary.file).needed;
    if (binary.code.empty() && std::none_of(needed.begin(), needed.end(), is_toolkit_library)) continue;
    by_directory[binary.file.parent_path()].push_back("./" + binary.name());
  }
  Trace trace;
  for (const auto& [directory, files] : by_directory) {
    os::Command command{{context.python.string()}, context.environment, directory, context.time_limit, true};
    command.environment["LD_TRACE_LOADED_OBJECTS"] = "1";
    command.environment["LD_PRELOAD"] += " " + join(files, " ");
    if (is_file(context.python)) read_trace(context, directory, os::run(command).output, trace);
  }
  return trace;
}

std::map<std::string, fs::path> find_in_system(const Context& context, const Strings& names) {
  // gpuenv's own program has no run path.
  const os::Environment variables{{"LD_TRACE_LOADED_OBJECTS", "1"}, {"LD_PRELOAD", join(names, " ")}};
  Trace trace;
  read_trace(context, "/", os::run({{context.probe.front()}, variables, {}, context.time_limit}).output, trace);
  std::erase_if(trace.toolkit, [](const auto& entry) { return entry.second.empty(); });
  return trace.toolkit;
}

Finding load_failure(const Context& context, const std::string& name, const std::string& error) {
  return explained(context, error,
                   {Status::failed, "library-missing", fmt::format("{} does not load: {}", name, error),
                    "Install its package again."});
}

bool needs_absent_driver(const Context& context, const std::string& error) {
  return !context.no_gpu.empty() && error.starts_with("libcuda.so.1: cannot open");
}

Finding shadowed(const Context& context, Status status, const std::string& subject, const fs::path& file) {
  Finding finding{status, "library-shadowed",
                  fmt::format("{} comes from {}, outside the environment", subject, file.string()),
                  "Take that copy off the loader's path."};
  for (const fs::path& directory : directories_in(context.environment, "LD_LIBRARY_PATH")) {
    for (const fs::path& entry : os::list_if_readable(directory)) {
      std::error_code ignored;
      if (!is_toolkit_library(entry.filename().string()) || !fs::equivalent(entry, file, ignored)) continue;
      finding.detail += ", through LD_LIBRARY_PATH";
      finding.fix = fmt::format("Take {} off LD_LIBRARY_PATH.", directory.string());
      return finding;
    }
  }
  if (contains(os::lookup(context.environment, "LD_PRELOAD"), nvidia::toolkit_stem(file.filename().native()))) {
    finding.fix = "Take it off LD_PRELOAD.";
  }
  return finding;
}

std::vector<Finding> obstacles(const Context& context, const std::vector<Binary>& binaries, Status for_stub) {
  std::vector<Finding> findings;
  const SearchPath search(context, {});
  // cuDNN 8 asks for the second name.
  for (const std::string name : {"libcuda.so.1", "libcuda.so"}) {
    const fs::path file = search.find(name);
    if (!findings.empty() || !file.is_absolute()) continue;
    if (file.parent_path().filename() != "stubs" && fs::canonical(file).parent_path().filename() != "stubs") continue;
    findings.push_back({name == "libcuda.so" ? Status::warning : for_stub, "library-shadowed",
                        fmt::format("{} is the toolkit's stub, which is for linking only", file.string()),
                        fmt::format("Take {} off LD_LIBRARY_PATH.", file.parent_path().string())});
  }
  if (std::max(context.host.facts.glibc, context.judged.glibc) < NumericVersion::of(2, 41)) return findings;
  for (const Binary& binary : binaries) {
    if (binary.role == Binary::Role::other || !is_file(binary.file) || !binary::executable_stack_patch(binary.file)) {
      continue;
    }
    findings.push_back(explained(context, "cannot enable executable stack as shared object requires",
                                 {Status::failed, "", context.shown(binary.file) + " asks for an executable stack"}));
    break;
  }
  return findings;
}

}  // namespace gpuenv::verify
