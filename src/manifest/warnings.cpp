#include "warnings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/fetch/url.hpp"
#include "gpuenv/recipe/misleading_names.hpp"

namespace gpuenv::manifest {

void warn_about_variables(const Value& variables, VariablesFor use, Strings& warnings) {
  for (const Value& variable : variables.members()) {
    const std::string text = variable.text_or("");
    if (fetch::censored(text) != text) {
      warnings.push_back(fmt::format("{}: the value of {} may hold credentials, and goes into the lockfile as it is",
                                     variable.location().str(), variable.key()));
    }
    const Strings parts = split(text, '$');
    const bool expects_shell =
        text.starts_with("~/") || std::any_of(parts.begin() + 1, parts.end(), [](const std::string& part) {
          return !part.empty() && (is_letter(part.front()) || contains("_{(", part.substr(0, 1)));
        });
    const bool is_search_path = variable.key() == "PATH" || variable.key() == "LD_LIBRARY_PATH";
    if (!expects_shell && !is_search_path) continue;
    warnings.push_back(
        fmt::format("{}: the value of {} is taken literally{}{}{}", variable.location().str(), variable.key(),
                    expects_shell ? ", so '$' and '~' are not expanded" : "",
                    is_search_path ? "; it replaces the whole list, the environment's own directories included" : "",
                    use == VariablesFor::builds ? ""
                    : variable.key() == "PATH"  ? "; the key 'path' adds directories"
                                                : "; the key 'vars' expands its values"));
  }
}

void warn_about_names(const Requirements& requirements, Strings& warnings) {
  for (const PypiRequirement& requested : requirements.pip) {
    const std::string correction = recipe::correction_of_name(requested.requirement.project());
    if (correction.empty() || !requested.source.empty()) continue;
    const std::string warning = requested.where.str() + ": " + correction;
    if (!contains(warnings, warning)) warnings.push_back(warning);
  }
}

}  // namespace gpuenv::manifest
