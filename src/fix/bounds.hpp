// Two releases that came out at the same time were probably tested together. So when two packages do not go together,
// one of them is moved to the other's day. That bound may have no solution, or only one that changes much else, so each
// function also lists bounds that move less far.
#pragma once

#include "gpuenv/fix/remedy.hpp"
#include "history.hpp"

namespace gpuenv::fix {

/// Moves a package back to a day, which may be unknown. `stated` is the specifier that the error gives, if any.
std::vector<Remedy> move_back(const History& package, std::optional<Day> day, const std::string& stated,
                              const std::string& reason);
/// Moves a package forward in the same way.
std::vector<Remedy> move_forward(const History& package, std::optional<Day> day, const std::string& stated,
                                 const std::string& reason);
/// Moves Python back from the minor version `current`, first to the newest that existed on the day.
std::vector<Remedy> older_python(const Evidence& evidence, const NumericVersion& current, std::optional<Day> day,
                                 const std::string& reason);

inline void append(std::vector<Remedy>& remedies, const std::vector<Remedy>& more) {
  remedies.insert(remedies.end(), more.begin(), more.end());
}

}  // namespace gpuenv::fix
