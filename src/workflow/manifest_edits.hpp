// Makes the changes of `add` and `remove` in a manifest's text.
//
// A section is a map that may have `pip` and `conda`: the top level, whose path is empty, a group, a target or an
// environment.
#pragma once

#include "gpuenv/fix/remedy.hpp"
#include "gpuenv/manifest/edit.hpp"
#include "gpuenv/manifest/manifest.hpp"

namespace gpuenv::workflow {

/// Returns the name of the package that an item of a list, or a word on the command line, is about. For a path
/// or a URL that has no name, it returns that.
std::string subject_of(std::string_view text);
/// Returns the subject of an item of a list, which may be text or a map.
std::string package_of(const Value& item);

/// Adds a package. For one that the section lists already, this changes only what `text` states: a bare name changes
/// nothing, a version leaves the extras, marker, channel and source alone, and extras leave the version alone.
void add_package(manifest::Editor& editor, const manifest::KeyPath& section, const std::string& text, bool conda,
                 const recipe::RecipeIndex& recipes);
/// Removes a package from every key of a section that lists it. One that the top level does not list is removed from
/// all other sections instead. Throws Failure::input if nothing was removed.
void remove_package(manifest::Editor& editor, const manifest::KeyPath& section, const std::string& text,
                    const recipe::RecipeIndex& recipes);

/// Lists the sections that an environment is read from on a target, in the order in which they replace each other.
std::vector<manifest::KeyPath> sections_of(const manifest::Environment& environment, const std::string& target);
/// Writes one of the changes of `create --fix`, with its reason as a comment above it. It goes into the last of
/// `sections` that has what it replaces, and otherwise into the top level, or into an environment that is not the
/// default.
void apply_change(manifest::Editor& editor, const fix::Change& change, const std::vector<manifest::KeyPath>& sections,
                  const recipe::RecipeIndex& recipes);

}  // namespace gpuenv::workflow
