#include "ownership.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/os/directory_facts.hpp"
#include "gpuenv/workflow/discovery.hpp"

namespace gpuenv::workflow {
namespace {

constexpr std::size_t digest_length = 6;
constexpr std::size_t longest_stem = 57;  // With a dash and a digest, it makes a name of the greatest length.

std::string with_digest(const std::string& stem, const std::string& text) {
  return stem.substr(0, longest_stem) + "-" + Sha256::of(text).hex().substr(0, digest_length);
}

std::string plain_name_of(const std::string& project, const std::string& environment) {
  const std::string name = environment == manifest::default_environment ? project : project + "-" + environment;
  return manifest::is_valid_name(name) ? name : with_digest(name, name);
}

}  // namespace

std::optional<prefix::Generation> find_if_readable(const prefix::Environments& environments, const std::string& name) {
  try {
    return environments.find(name);
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

std::string project_name(const std::string& given, const fs::path& file) {
  if (manifest::is_valid_name(given)) return given;
  if (!given.empty()) throw Error(Failure::input, "'" + given + "' is not a valid name").with_hint(manifest::name_rule);
  const std::string directory = fs::weakly_canonical(fs::absolute(file)).parent_path().filename().string();
  std::string name = directory;
  for (char& c : name) c = is_word({&c, 1}, "._") ? c : '-';
  name.erase(0, name.find_first_not_of("._-"));
  return manifest::is_valid_name(name) ? name : with_digest(name.empty() ? "project" : name, directory);
}

ProjectEnvironment::ProjectEnvironment(const fs::path& file, const std::string& name, std::string environment,
                                       const fs::path& home)
    : file_(fs::weakly_canonical(fs::absolute(file))),
      is_named_(!name.empty()),
      project_(project_name(name, file_)),
      environment_(std::move(environment)),
      environments_(home) {}

std::string ProjectEnvironment::plain_name() const {
  return plain_name_of(project_, environment_);
}

std::string ProjectEnvironment::clone_name() const {
  return with_digest(plain_name(), lock::path_beside(file_).string());
}

prefix::Membership ProjectEnvironment::membership() const {
  return {.project = project_, .environment = environment_, .directory = os::identity_of(file_.parent_path())};
}

bool ProjectEnvironment::is_this_one(const prefix::Generation& generation) const {
  return generation.membership.environment == environment_ && generation.is_owned_by(file_);
}

bool ProjectEnvironment::has_lost_owner(const prefix::Generation& generation) const {
  const fs::path owner = generation.owner;
  std::error_code unreachable;
  return generation.membership.environment == environment_ &&
         lock::path_beside(owner).filename() == lock::path_beside(file_).filename() &&
         !fs::exists(owner, unreachable) && !unreachable;
}

prefix::Generation ProjectEnvironment::adopted(prefix::Generation generation) const {
  if (std::ranges::any_of(generation.read_target().packages, &lock::Package::is_editable)) return generation;
  generation.owner = file_.string();
  generation.membership.directory = os::identity_of(file_.parent_path());
  if (generation.membership.project.empty()) generation.membership.project = project_;
  prefix::update_record(generation);
  return generation;
}

std::optional<prefix::Generation> ProjectEnvironment::find() const {
  std::optional<prefix::Generation> plain = environments_.find(plain_name());
  if (plain && is_this_one(*plain)) return plain;
  if (auto own = environments_.find(clone_name()); own && is_this_one(*own)) return own;

  const std::string directory = os::identity_of(file_.parent_path());
  for (const std::string& name : environments_.names()) {
    std::optional<prefix::Generation> other = find_if_readable(environments_, name);
    // A project without a `name` was called after its directory, which may have been renamed since.
    if (!other || other->membership.project.empty() || (is_named_ && other->membership.project != project_)) continue;
    if (is_this_one(*other)) return other;
    if (other->membership.directory == directory && has_lost_owner(*other)) return adopted(std::move(*other));
  }
  // A move to another filesystem keeps only the name. Another user's project may merely be out of sight from this host.
  if (plain && has_lost_owner(*plain) && os::is_own_file(plain->prefix)) return adopted(std::move(*plain));
  return std::nullopt;
}

std::string ProjectEnvironment::free_name() const {
  const std::optional<prefix::Generation> holder = environments_.find(plain_name());
  if (!holder) return plain_name();
  const bool is_beside = fs::path(holder->owner).parent_path() == file_.parent_path();
  if (is_inside_project(file_) && !is_beside) return clone_name();
  throw Error(Failure::input, fmt::format("the environment '{}' belongs to {}", holder->name, holder->owner))
      .with_hint(
          fmt::format("{}give this project another 'name:', or take the name over with 'gpuenv create -n {}'",
                      is_beside ? "" : "run the command in the project's directory to get an environment of its own, ",
                      holder->name));
}

Error ProjectEnvironment::not_installed() const {
  const std::string command =
      environment_ == manifest::default_environment ? "gpuenv create" : "gpuenv create --env " + environment_;
  if (const auto holder = environments_.find(plain_name())) {
    return Error(Failure::input, fmt::format("the environment '{}' belongs to {}", holder->name, holder->owner))
        .with_hint("'" + command + "' gives this directory one of its own");
  }
  return Error(Failure::input, "there is no environment '" + plain_name() + "'")
      .with_hint("'" + command + "' installs it");
}

std::string local_meaning(const std::string& name, const prefix::Environments& environments) {
  std::string meaning = name;
  std::size_t nearest = 0;
  const auto consider = [&](const std::string& candidate) {
    const std::optional<prefix::Generation> generation = find_if_readable(environments, candidate);
    if (!generation || !is_inside_project(generation->owner)) return;
    const prefix::Membership& membership = generation->membership;
    const std::size_t depth = fs::path(generation->owner).parent_path().native().size();
    if (depth > nearest && (candidate == name || plain_name_of(membership.project, membership.environment) == name)) {
      meaning = candidate;
      nearest = depth;
    }
  };
  Strings clones = environments.directory_names();
  std::erase_if(clones, [&](const std::string& each) { return !each.starts_with(name.substr(0, longest_stem) + "-"); });
  if (!clones.empty()) consider(name);  // One worktree may lie inside another.
  std::ranges::for_each(clones, consider);
  return meaning;
}

}  // namespace gpuenv::workflow
