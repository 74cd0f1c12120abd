#include "post_link.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "conda_install.hpp"
#include "gpuenv/os/standard_paths.hpp"
#include "gpuenv/os/system.hpp"
#include "gpuenv/prefix/package_activation.hpp"
#include "shares.hpp"

namespace gpuenv::prefix {
namespace {

constexpr std::chrono::minutes time_limit{30};

std::string script_of(const lock::Package& package) {
  return Layout::native().post_link_script(package.name);
}

void run_script(const fs::path& prefix, const lock::Package& package, os::Environment environment, Reporter& reporter) {
  const Value record = parse_json(os::read_file(prefix / conda_meta_path(package)), package.file);
  environment["PREFIX"] = environment["CONDA_PREFIX"] = prefix.string();
  environment["PKG_NAME"] = package.name;
  environment["PKG_VERSION"] = package.version;
  environment["PKG_BUILDNUM"] = record["build_number"].text_or("0");
  const Layout& layout = Layout::native();
  environment.emplace(layout.program_path.name, os::default_search_path());
  layout.put_on_path(prefix, environment);
  // As in conda, a script sees what activation sets. An earlier script may have added to that.
  apply_package_activation(prefix, environment, reporter);
  Strings arguments{(prefix / script_of(package)).string()};
  if (is_linux(layout.platform)) arguments.insert(arguments.begin(), layout.script_shell);
  const os::Outcome outcome = os::run({arguments, environment, prefix, time_limit, true});

  const fs::path messages = prefix / ".messages.txt";
  if (const auto text = os::try_read_file(messages)) {
    if (!trim(*text).empty()) {
      reporter.note(fmt::format("{}: {}", package.name, trim(replace_all(*text, "\r\n", "\n"))));
    }
    fs::remove(messages);
  }
  if (outcome.ok()) return;
  throw Error(Failure::other, fmt::format("the post-link script of {} {}", package.file, outcome.ending()))
      .with_details(last_lines(outcome.output, 15))
      .with_hint(contains(prefix.native(), " ")
                     ? "some scripts fail under a path with spaces; try a GPUENV_HOME without any"
                     : "");
}

/// Tells for each installed file, in order, whether it still has the listed kind and size.
std::vector<char> find_matches(const fs::path& root, const InstalledFiles& installed) {
  std::vector<const InstalledFiles::value_type*> files;
  for (const auto& file : installed) files.push_back(&file);
  std::vector<char> matches(files.size());
  for_each_job(count_shares(files.size()), [&](std::size_t share) {
    std::ranges::transform(
        share_of(std::span(files), share), share_of(std::span(matches), share).begin(), [&](auto* file) {
          return static_cast<char>(file->second.matches(root.native() + '/' + std::string(file->first)));
        });
  });
  return matches;
}

}  // namespace

void run_post_link_scripts(Linker& linker, const std::vector<const lock::Package*>& packages,
                           const os::Environment& environment, Reporter& reporter) {
  InstalledFiles& installed = linker.files();
  std::vector<const lock::Package*> scripted;
  std::copy_if(packages.begin(), packages.end(), std::back_inserter(scripted),
               [&](const lock::Package* package) { return installed.contains(script_of(*package)); });
  if (scripted.empty()) return;
  linker.settle();

  // A file that a script changes leaves the file manifest, so that `verify` does not take it for damaged. A file that
  // was wrong before the scripts ran stays listed.
  const std::vector<char> before = find_matches(linker.root(), installed);
  for (const lock::Package* package : scripted) run_script(linker.root(), *package, environment, reporter);
  const std::vector<char> after = find_matches(linker.root(), installed);
  auto file = installed.begin();
  for (std::size_t i = 0; i < before.size(); ++i) {
    file = before[i] > after[i] ? installed.erase(file) : std::next(file);
  }
}

}  // namespace gpuenv::prefix
