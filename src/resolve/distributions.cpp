#include "distributions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/fetch/url.hpp"

namespace gpuenv::resolve {
namespace {

constexpr std::chrono::seconds longest_silence{5};

std::string build_key(const std::string& source, const python::IndexFile& file, const conda::Record& python) {
  if (file.link.starts_with("direct ")) return file.link;
  return fmt::format("{} {} {}", source, file.file, file.parsed.is_wheel() ? "" : python.subdir + "/" + python.file);
}

std::vector<lock::Package> of_side(std::vector<lock::Package> packages, bool conda) {
  std::erase_if(packages, [&](const lock::Package& package) { return package.is_conda() != conda; });
  return packages;
}

/// 0 when the server does not say.
std::uint64_t ask_size(const fetch::Cache& cache, const std::string& url, const Sha256& sha256) {
  const std::string key = "size " + sha256.hex();
  if (const auto known = cache.recall(key)) return parse_unsigned(*known).value_or(0);
  const fetch::Response response = cache.fetcher().get({.url = url, .headers_only = true})();
  const bool is_the_file = response.ok() && !contains(response.header("content-type"), "html");
  const std::uint64_t size = is_the_file ? parse_unsigned(response.header("content-length")).value_or(0) : 0;
  if (size > 0) cache.remember(key, std::to_string(size));
  return size;
}

}  // namespace

const Workshop::Inspection& Distributions::inspect(const std::string& source, const std::string& url,
                                                   const std::string& file, const std::optional<Sha256>& sha256) {
  if (const auto known = inspections_.find(url); known != inspections_.end()) return known->second;
  return inspections_[url] = services_.workshop.inspect(source, url, file, sha256);
}

const Workshop::Inspection& Distributions::inspection_of(const std::string& source, const python::IndexFile& file) {
  const Direct* direct = direct_of(file);
  return direct != nullptr ? direct->project.inspection : inspect(source, file.url(), file.file, file.sha256);
}

std::string Distributions::wheel_metadata(const std::string& source, const python::IndexFile& file) {
  if (direct_of(file) != nullptr) return inspection_of(source, file).metadata;
  const fetch::Cache& cache = services_.catalog.cache();
  const std::string key =
      "metadata " + (file.sha256 ? file.sha256->hex() : fetch::masked(fetch::without_credentials(file.url())));
  const bool cacheable = file.sha256 || !fetch::local_path(file.url());
  if (auto text = cacheable ? cache.recall(key) : std::nullopt) return std::move(*text);
  if (const auto now = std::chrono::steady_clock::now(); now - last_sign_of_life_ > longest_silence) {
    services_.reporter.note("Still resolving: reading " + file.file);
    last_sign_of_life_ = now;
  }
  std::optional<std::string> text;
  try {
    text = services_.catalog.index(source).wheel_metadata(file);
  } catch (const Error& error) {
    throw source_error(error.within(file.file), source);
  }
  if (!text) text = inspect(source, file.url(), file.file, file.sha256).metadata;
  if (cacheable) cache.remember(key, *text);
  return std::move(*text);
}

std::string Distributions::source_metadata(const Problem& problem, const std::string& source,
                                           const python::IndexFile& file, const conda::Record& python) {
  const Workshop::Inspection& found = inspection_of(source, file);
  if (python::Metadata::parse(found.metadata).is_static) return found.metadata;
  if (const auto inside = inside_build(problem, source, file)) {
    const bool is_listed = inside->has_recipe && !python::Metadata::parse(found.metadata).version.empty();
    return is_listed ? found.listed_metadata : metadata_inside(problem, bare_entry(problem, source, file), *inside);
  }
  const HostBuild& build = host_build(problem, source, file, python);
  return services_.workshop.build_metadata(build.sdist, build.python);
}

const python::Metadata& Distributions::metadata(const Problem& problem, const std::string& source,
                                                const python::IndexFile& file, const conda::Record& python) {
  const std::string key = build_key(source, file, python) + (problem.for_build ? " for a build" : "");
  if (const auto known = metadata_.find(key); known != metadata_.end()) return known->second;
  auto metadata = python::Metadata::parse(file.parsed.is_wheel() ? wheel_metadata(source, file)
                                                                 : source_metadata(problem, source, file, python));
  const auto add = [&](const std::vector<python::Requirement>& more) {
    metadata.requirements.insert(metadata.requirements.end(), more.begin(), more.end());
  };
  if (const auto inside = inside_build(problem, source, file)) add(inside->requirements);
  const recipe::Extension* extension = problem.book().extension(file.parsed.project);
  if (const auto* release = extension != nullptr ? extension->release_of(file.parsed.version) : nullptr) {
    add(release->requirements);
  }
  return metadata_[key] = std::move(metadata);
}

void Distributions::measure(lock::Package& package, const std::string& url, std::optional<Sha256> sha256,
                            std::uint64_t size, const lock::Package* pin) {
  if (pin != nullptr && pin->file == package.file && pin->index() == package.index()) {
    if (sha256.value_or(pin->sha256) == pin->sha256) {
      sha256 = pin->sha256;
      size = pin->size;
    } else {
      services_.reporter.warn(
          fmt::format("{} on {} no longer has the SHA-256 that was locked; the lock now has the new one", package.file,
                      package.source));
    }
  }
  if (sha256 && size == 0 && !inspections_.contains(url)) size = ask_size(services_.catalog.cache(), url, *sha256);
  package.sha256 = sha256 ? *sha256 : inspect(package.source, url, package.file, sha256).sha256;
  package.size = sha256 && size > 0 ? size : inspect(package.source, url, package.file, sha256).size;
}

lock::Package Distributions::bare_entry(const Problem& problem, const std::string& source,
                                        const python::IndexFile& file) {
  lock::Package package{.name = file.parsed.project,
                        .version = file.parsed.version.str(),
                        .kind = file.parsed.is_wheel() ? lock::Kind::wheel : lock::Kind::sdist,
                        .source = std::string(cut(source, "/").first),
                        .file = file.file,
                        .place = std::string(cut(source, "/").second)};
  if (const Direct* direct = direct_of(file)) {
    package = direct->project.package;
  } else {
    measure(package, file.url(), file.sha256, file.size.value_or(0), problem.pin(false, package.name));
  }
  const auto variables = problem.manifest.build_env.find(package.name);
  if (!file.parsed.is_wheel() && variables != problem.manifest.build_env.end()) package.build_env = variables->second;
  return package;
}

lock::Package Distributions::locked(const Problem& problem, const std::string& source, const python::IndexFile& file,
                                    const conda::Record& python) {
  lock::Package package = bare_entry(problem, source, file);
  package.content.reset();
  if (const auto inside = inside_build(problem, source, file)) {
    std::set<std::string> projects{"python"};
    for (const python::Requirement& requirement : inside->requirements) projects.insert(requirement.project());
    package.build_in = {projects.begin(), projects.end()};
  } else if (!file.parsed.is_wheel()) {
    package.build_with = of_side(
        solve_build(problem, package, host_build(problem, source, file, python).requirements, problem.host, python),
        false);
  }
  return package;
}

void Distributions::begin_building(const std::string& file) {
  if (contains(being_built_, file)) {
    throw Error(Failure::no_solution,
                fmt::format("building {} needs itself: {} needs {}", file, join(being_built_, " needs "), file))
        .with_cause("package-conflict");
  }
  being_built_.push_back(file);
}

/// The backend may ask for more than the project declares, and can only be asked once that is installed.
const Distributions::HostBuild& Distributions::host_build(const Problem& problem, const std::string& source,
                                                          const python::IndexFile& file, const conda::Record& python) {
  const std::string key = build_key(source, file, python);
  if (const auto known = host_builds_.find(key); known != host_builds_.end()) return known->second;
  begin_building(file.file);
  if (problem.host.platform != services_.build_host.platform) {
    services_.reporter.warn(fmt::format("{} is examined on this {} host, and may need other packages on {}", file.file,
                                        to_string(services_.build_host.platform), to_string(problem.host.platform)));
  }
  HostBuild build{.sdist = bare_entry(problem, source, file),
                  .requirements = inspection_of(source, file).build_requirements};
  const auto settle = [&] {
    const std::vector<lock::Package> packages =
        solve_build(problem, build.sdist, build.requirements, services_.build_host, python);
    build.python = of_side(packages, true);
    build.sdist.build_with = of_side(packages, false);
  };
  settle();
  if (const Strings further = services_.workshop.further_build_requirements(build.sdist, build.python);
      !further.empty()) {
    build.requirements.insert(build.requirements.end(), further.begin(), further.end());
    settle();
  }
  being_built_.pop_back();
  return host_builds_[key] = std::move(build);
}

std::vector<lock::Package> Distributions::solve_build(const Problem& problem, const lock::Package& sdist,
                                                      const Strings& requirements, const gpu::HostFacts& host,
                                                      const conda::Record& python) {
  Problem build{.manifest = problem.manifest,
                .title = "what builds " + sdist.file,
                .host = host,
                .pins = of_side(problem.pins, true),
                .indexes = problem.indexes,
                .for_build = true};
  build.asked_first = problem.asked_first;
  if (problem.is_private(sdist.source)) build.asked_first.insert(build.asked_first.begin(), sdist.source);
  if (const lock::Package* pin = problem.pin(false, sdist.name)) {
    build.pins.insert(build.pins.end(), pin->build_with.begin(), pin->build_with.end());
  }

  const Strings parts = split(python.version.str(), '.');
  const std::string spec = host.platform == problem.host.platform
                               ? fmt::format("=={} {}", python.version.str(), python.build)
                               : fmt::format("{}.{}.*", parts.at(0), parts.at(1));
  const Location where{sdist.file};
  build.wishes.conda.push_back(
      {conda::MatchSpec::parse(fmt::format("{}::python {}", problem.channels_of("python").front(), spec)).value(),
       where});
  for (const std::string& text : requirements) {
    const auto requirement = python::Requirement::repair(text);
    if (!requirement || !requirement->url.empty()) {
      throw Error(Failure::no_solution,
                  fmt::format("{} is built with '{}', which gpuenv cannot install", sdist.file, text));
    }
    build.wishes.pip.push_back({*requirement, "", where});
  }
  return solve(build, *this).packages;
}

}  // namespace gpuenv::resolve
