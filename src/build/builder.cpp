#include "gpuenv/build/builder.hpp"

#include <fmt/core.h>

#include "gpuenv/activate/activate.hpp"
#include "gpuenv/base/embedded.hpp"
#include "gpuenv/os/system.hpp"
#include "gpuenv/prefix/install.hpp"
#include "gpuenv/prefix/layout.hpp"
#include "gpuenv/python/file_name.hpp"

namespace gpuenv::build {

EmbeddedFiles embedded_files();

namespace {

constexpr std::size_t shown_lines = 20;
/// 1980, the first date that a zip can hold: the same source then gives the same wheel.
constexpr const char* source_date = "315532800";

/// Builds write into their source, which in the store is shared and read-only.
void copy_source(const fs::path& from, const fs::path& to) {
  fs::create_directory(to);
  for (const fs::path& item : os::list_folder(from)) {
    const fs::file_status status = fs::symlink_status(item);
    if (fs::is_directory(status)) {
      copy_source(item, to / item.filename());
    } else if (fs::is_symlink(status)) {
      fs::copy_symlink(item, to / item.filename());
    } else {
      const bool program = (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
      os::File::create(to / item.filename(), program ? os::Access::writable_program : os::Access::writable)
          .copy_from(os::File::open(item));
    }
  }
}

std::string describe_build(const lock::Package& package) {
  std::string text = package.sha256.hex() + " (";
  for (const auto& [name, value] : package.build_env) text += fmt::format("{}={}:{} ", name, value.size(), value);
  for (const lock::Package& tool : package.build_with) text += describe_build(tool);
  return text + ") ";
}

}  // namespace

Sha256 build_key(const lock::Package& sdist, const Builder::Python& python) {
  const lock::Package* interpreter = lock::find_package(python, true, "python");
  if (interpreter == nullptr) throw Error(Failure::input, "the lock has " + sdist.file + ", but no Python");
  // What the host's compiler makes is tied to the host's glibc, and a home may serve several hosts.
  return Sha256::of(fmt::format("{} {} {}", describe_build(sdist), interpreter->sha256.hex(),
                                os::glibc_version().value_or(Dotted()).str()));
}

fs::path Builder::ask(const std::string& question, const lock::Package& sdist, const Python& python,
                      const fs::path& folder) const {
  const Source source = read_source(store_.open(sdist.sha256));
  lock::Target tools{.packages = python};
  tools.packages.insert(tools.packages.end(), sdist.build_with.begin(), sdist.build_with.end());
  const prefix::Generation place{.name = "build", .prefix = folder / "env", .env = sdist.build_env};
  os::Environment environment = activate::deactivated(environment_);
  environment.erase("PYTHONPATH");
  environment["SOURCE_DATE_EPOCH"] = source_date;

  fs::create_directory(place.prefix);
  prefix::install(
      place.prefix, tools, [&](const lock::Package& package) { return installable(package, python); }, environment,
      reporter_);
  copy_source(source.root, folder / "source");
  fs::create_directory(folder / "out");
  os::write_file(folder / "call_backend.py", embedded_files().front().text);

  os::Command command{
      .arguments = {(place.prefix / prefix::PythonLayout::of(python).value().program).string(),
                    (folder / "call_backend.py").string(), question, (folder / "out").string(), source.backend},
      .environment = activate::activated(place, environment, reporter_),
      .folder = folder / "source",
      .merge_streams = true};
  command.arguments.insert(command.arguments.end(), source.backend_path.begin(), source.backend_path.end());
  const os::Outcome outcome = os::run(command);
  if (const auto answer = os::try_read_file(folder / "out" / "answer"); outcome.ok() && answer) return *answer;

  const fs::path log = logs_ / (sdist.file + ".log");
  os::replace_file(log, outcome.output, os::Durability::cache);
  throw Error(Failure::other, fmt::format("cannot build {}: its backend {}", sdist.file, outcome.ending()))
      .with_details(last_lines(outcome.output, shown_lines))
      .with_hint("the whole output is in " + log.string());
}

Strings Builder::further_requirements(const lock::Package& sdist, const Python& python) const {
  const os::ScopedFolder folder = store_.scratch();
  return parse_json(os::read_file(ask("requirements", sdist, python, folder.path())), sdist.file).texts();
}

std::string Builder::metadata(const lock::Package& sdist, const Python& python) const {
  const os::ScopedFolder folder = store_.scratch();
  return os::read_file(ask("metadata", sdist, python, folder.path()));
}

store::Entry Builder::installable(const lock::Package& package, const Python& python) const {
  if (package.kind != lock::Kind::sdist) return store_.open(package.sha256);
  const Sha256 key = build_key(package, python);
  if (const auto built = store_.find_built(key)) return store_.open(*built);

  reporter_.note("Building " + package.file);
  const os::ScopedFolder folder = store_.scratch();
  const fs::path wheel = ask("wheel", package, python, folder.path());
  auto name = python::FileName::parse_wheel(wheel.filename().string());
  const auto locked = python::Version::parse(package.version);
  // A build may add a local label, such as the CUDA that it found.
  if (!name || name->project != package.name || !locked || std::is_neq(name->version.compare_public(*locked))) {
    throw Error(Failure::other, fmt::format("building {} gave {}, which is not {} {}", package.file,
                                            wheel.filename().string(), package.name, package.version));
  }
  const Sha256 built = store_.add_file(wheel);
  store_.note_built(key, built);
  return store_.open(built);
}

}  // namespace gpuenv::build
