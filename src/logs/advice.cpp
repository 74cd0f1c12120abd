#include "gpuenv/logs/advice.hpp"

#include <fmt/core.h>

namespace gpuenv::logs {
namespace {

Advice for_library(const Blame& blame, const std::string& subject, const Installed& installed) {
  return {Cause::system_library_missing,
          fmt::format("{} needs {}, which this system lacks.", subject, blame.missing_library),
          installed.has_manifest
              ? fmt::format("Add {} under 'conda:' in the manifest.", blame.library_package)
              : fmt::format("Install the system's package that has it, or conda-forge's {}.", blame.library_package),
          true};
}

Advice for_missing(const Blame& blame, const std::string& subject, const Installed& installed) {
  const std::string& requirement = blame.missing_requirement;
  const std::string meaning =
      blame.missing_module.empty()
          ? fmt::format("{} needs {}, which is not installed.", subject, requirement)
          : fmt::format("{} imports {}, which is not installed.", subject, blame.missing_module);
  const std::string what = requirement.empty() ? "the package that has it" : shell_quote(requirement);
  const std::string fix = installed.has_manifest ? fmt::format("Add {} under 'pip:' in the manifest.", what)
                          : requirement.empty()  ? "Install the package that has it, with the same Python."
                                                 : "Run python -m pip install " + what;
  return {Cause::package_missing, meaning, fix, installed.is_known()};
}

/// Says which version of the culprit to take.
std::string change_of(const Culprit& culprit, const std::string& broken, const Installed& installed) {
  const bool is_python = culprit.package == "python";
  const std::string name = is_python ? "Python" : culprit.package;
  if (!culprit.bound.empty()) {
    if (!installed.has_manifest) return fmt::format("{} {}{}", is_python ? "Use" : "Install", name, culprit.bound);
    return is_python ? fmt::format("Set python: \"{}\" in the manifest", culprit.bound)
                     : fmt::format("Add {}{} under 'constraints:' in the manifest", name, culprit.bound);
  }
  const char* verb = is_python ? "Use" : "Install";
  if (culprit.age != Age::unknown) {
    return fmt::format("{} {} {}", verb, culprit.age == Age::too_new ? "an older" : "a newer", name);
  }
  return fmt::format("{} the {} of the time when {} was {}", verb, name,
                     broken.empty() ? "the program" : installed.title_of(broken),
                     broken.empty() ? "written" : "released");
}

Advice for_culprits(const Blame& blame, const std::string& subject, const Installed& installed) {
  const Culprit& culprit = blame.culprits.front();
  const std::string title = installed.title_of(culprit.package);
  const std::string change = change_of(culprit, blame.broken, installed);
  if (blame.culprits.size() > 1 && blame.culprits[1].package == "python") {
    return {Cause::python_mismatch, fmt::format("{} is too new for {}.", title, installed.title_of("python")),
            change + ", or use a newer Python."};
  }
  const char* age = culprit.age == Age::too_new   ? ", which is too new for it"
                    : culprit.age == Age::too_old ? ", which is too old for it"
                                                  : "";
  const char* other = culprit.age == Age::too_new ? "a newer" : culprit.age == Age::too_old ? "an older" : "another";
  const std::string otherwise =
      blame.broken.empty() ? "" : fmt::format(", or take {} release of {}", other, blame.broken);
  const bool has_version = installed.is_known() || culprit.package == "python";
  return {culprit.package == "python" ? Cause::python_mismatch : Cause::python_package_conflict,
          fmt::format("{} {} with {}{}{}.", subject, blame.is_guess ? "probably does not work" : "does not work",
                      has_version ? "" : "the installed ", title, age),
          change + otherwise + ".", installed.is_known() && !culprit.bound.empty()};
}

}  // namespace

Advice advise(const Blame& blame, const Installed& installed) {
  const std::string subject = blame.broken.empty() ? "The program" : installed.title_of(blame.broken);
  if (!blame.library_package.empty()) return for_library(blame, subject, installed);
  return blame.culprits.empty() ? for_missing(blame, subject, installed) : for_culprits(blame, subject, installed);
}

}  // namespace gpuenv::logs
