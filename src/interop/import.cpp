#include "gpuenv/interop/import.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpuenv/fetch/url.hpp"
#include "gpuenv/manifest/manifest.hpp"
#include "listing.hpp"
#include "names.hpp"
#include "sources.hpp"
#include "wanted.hpp"

namespace gpuenv::interop {
namespace {

/// "1.2" of "==1.2", "1.2.*" and the like; a range stays as it is.
std::string bare(std::string_view version) {
  if (version.starts_with("==")) version.remove_prefix(2);
  if (version.empty() || contains(version, ",") || !(is_digit(version.front()) || version == "*")) {
    return std::string(version);
  }
  while (version.ends_with('*') || version.ends_with('.')) version.remove_suffix(1);
  return std::string(version);
}

std::string cuda_in(std::string_view text) {
  const std::string spelled_out = version_after(text, "cuda");
  return spelled_out.empty() ? version_after(text, "cu") : spelled_out;
}

class Importer {
 public:
  Importer(const fs::path& file, fs::path directory, Secrets secrets)
      : listing_(read_listing(file)),
        directory_(std::move(directory)),
        secrets_(secrets),
        result_{.dropped = listing_.dropped},
        sources_(listing_, directory_, secrets, wanted_, result_) {
    on_linux_["python_version"] = recipes_.pythons().rbegin()->str();
    is_export_ = std::count_if(listing_.conda.begin(), listing_.conda.end(),
                               [](const Value& entry) {
                                 return std::count(entry.text().begin(), entry.text().end(), '=') == 2 &&
                                        !contains(entry.text(), "==");
                               }) > 2 ||
                 contains(listing_.dropped, "prefix: a manifest has no such key");
    wanted_.file = file.filename().string();
    wanted_.name = listing_.name;
    wanted_.env = listing_.env;
  }

  Imported run() {
    for (const Value& entry : listing_.conda) take_conda(entry);
    for (const Value& entry : listing_.pip) take_pip(entry);
    for (const ListedIndex& index : listing_.indexes) read_cuda_of(fetch::redacted(index.url));
    sources_.drop_channels();
    for (const auto& [name, weight] : weights_) {
      // The framework's own wheels decide these, whatever came along with them in the file.
      const bool follows =
          name != "cuda" && name != "python" && weight != Weight::toolkit && !result_.frameworks.empty();
      if (!follows) wanted_.versions[name] = result_.versions[name];
    }
    std::erase_if(result_.versions, [](const auto& entry) { return entry.second.empty(); });
    write_manifest(wanted_, directory_, result_);
    for (Strings* lines : {&result_.dropped, &result_.guessed}) {
      for (std::string& line : *lines) line = fetch::censored(line);
    }
    return std::move(result_);
  }

 private:
  void drop(std::string_view what, std::string_view why) {
    result_.dropped.push_back(fmt::format("{}: {}", what, why));
  }

  void state(const std::string& name, std::string version, Weight weight) {
    if (const Strings parts = split(version, '.');
        name == "cuda" && parts.size() > 2 && NumericVersion::parse(version)) {
      version = parts[0] + "." + parts[1];
    }
    std::string& known = result_.versions[name];
    if (!known.empty() && !version.empty() && !known.starts_with(version) && !version.starts_with(known)) {
      const bool wins = weight > weights_[name];
      result_.guessed.push_back(
          fmt::format("{} {}, although the file also has {}", name, wins ? version : known, wins ? known : version));
      if (wins) known = version;
    } else if (version.size() > known.size()) {
      known = version;
    }
    weights_[name] = std::max(weights_[name], weight);
  }

  void read_build(std::string_view text) {
    if (const std::string cuda = cuda_in(text); !cuda.empty()) state("cuda", cuda, Weight::build);
    if (const std::string cudnn = version_after(text, "cudnn"); !cudnn.empty()) state("cudnn", cudnn, Weight::stray);
    if (contains(text, "cpu")) {
      result_.guessed.emplace_back("a GPU build in place of the CPU build; for that, add a target with 'gpus: none'");
    }
  }

  [[nodiscard]] const recipe::Recipe* framework_of(std::string name) const {
    for (const std::string_view ending : {"-gpu", "-cpu"}) {
      if (name.ends_with(ending)) name.resize(name.size() - ending.size());
    }
    return recipes_.framework(name);
  }

  void take_framework(const recipe::Recipe& recipe, std::string version, const std::string& extras, bool leads) {
    if (const auto exact = python::Version::parse(version)) {
      const std::string label = recipe.label_of(*exact);
      read_build(replace_all(label, ".post", "cu"));
      if (version.ends_with(label)) version.resize(version.size() - label.size());
    }
    auto known = std::find_if(result_.frameworks.begin(), result_.frameworks.end(),
                              [&](const Imported::Framework& each) { return each.name == recipe.name; });
    if (known == result_.frameworks.end()) known = result_.frameworks.insert(known, {recipe.name, version});
    if (known->version.empty() || (leads && !version.empty())) known->version = version;
    if (!extras.empty()) wanted_.extras[recipe.name] = extras;
  }

  void take_conda(const Value& entry) {
    const auto spec = entry.parsed<conda::MatchSpec>("a conda package spec");
    const std::string& name = spec.name();
    const std::string version = bare(spec.field("version"));
    if (contains(Strings{"cuda-nvcc", "cudatoolkit-dev", "cuda-toolkit", "cuda-compiler", "cuda"}, name)) {
      wanted_.full_toolkit = true;
    }
    if (const recipe::Recipe* recipe = framework_of(name)) {
      take_framework(*recipe, version, "", name != "jaxlib");
      read_build(spec.field("build"));
    } else if (name == "python") {
      state(name, version, Weight::toolkit);
    } else if (const Component component = component_of(name); !component.name.empty()) {
      state(component.name, version, component.weight);
    } else if (const std::string reason = reason_to_drop(name, true, is_export_); !reason.empty()) {
      drop(entry.text(), reason);
    } else if (builds_on_a_framework(name)) {
      const bool is_number = !version.empty() && is_digit(version.front());
      const std::string project = name == "pyg"      ? "torch-geometric"
                                  : name == "ignite" ? "pytorch-ignite"
                                                     : recipes_.project_of(name);
      wanted_.pip.push_back(project + (is_number ? "==" : "") + version +
                            (is_number && split(version, '.').size() < 3 ? ".*" : ""));
      result_.guessed.push_back(wanted_.pip.back() + " from PyPI, since conda's build would bring a second framework");
    } else {
      keep_conda(spec, version);
    }
  }

  void keep_conda(const conda::MatchSpec& spec, const std::string& version) {
    const std::string channel = sources_.source_of_channel(spec.field("channel"));
    const char* joint = version.empty() ? "" : is_digit(version.front()) && !contains(version, "|") ? "=" : " ";
    wanted_.conda.push_back(
        fmt::format("{}{}{}{}{}", channel, channel.empty() ? "" : "::", spec.name(), joint, version));
    if (!spec.field("build").empty()) {
      drop(spec.name() + "'s build " + spec.field("build"), "builds differ between channels and systems");
    }
  }

  void take_pip(const Value& entry) {
    const std::string& text = entry.text();
    auto requirement = python::Requirement::parse(text);
    if (requirement && requirement->url.starts_with("file:") &&
        !fs::exists(fetch::local_path(cut(requirement->url, "#").first).value_or(""))) {
      result_.guessed.push_back(
          fmt::format("any version of {}, since its path is not on this machine", requirement->name));
      requirement->url.clear();
    }
    if (requirement && requirement->url.empty() && !text.ends_with(".whl") && !text.ends_with(".tar.gz")) {
      take_requirement(*requirement);
    } else if (text.find_first_of("/\\") != std::string::npos || text.starts_with('.') || text.starts_with("-e ") ||
               requirement) {
      take_place(entry);
    } else {
      throw entry.is_not("a Python requirement")
          .with_hint(contains(text, "=") && !contains(text, "==") ? "pip writes a version after '=='" : "");
    }
  }

  void take_requirement(python::Requirement requirement) {
    const std::string project = requirement.project();
    const std::string version = bare(requirement.specifiers.str());
    const Component component = component_of(project);
    if (!component.name.empty() && project.starts_with("nvidia-")) state(component.name, version, component.weight);
    const recipe::Recipe* recipe = framework_of(project);
    if (recipe != nullptr && project != "tf" && (!requirement.marker || requirement.marker->evaluate(on_linux_))) {
      if (project.starts_with("cupy-")) read_build(project);
      take_framework(*recipe, version, requirement.extras.empty() ? "" : "[" + join(requirement.extras, ",") + "]",
                     project != "jaxlib");
      if (!sources_.source_of(project).empty()) add_pip({requirement.name});
    } else if (const std::string reason = reason_to_drop(project, false, is_export_);
               !reason.empty() || recipe != nullptr) {
      drop(requirement.str(), reason.empty() ? "it is for another system" : reason);
    } else {
      // A companion's label follows from the framework's build.
      if (const auto [release, label] = cut(version, "+");
          builds_on_a_framework(project) && (label.starts_with("cu") || label == "cpu")) {
        read_build(label);
        requirement.specifiers =
            python::SpecifierSet::parse(fmt::format("=={}", release)).value_or(python::SpecifierSet());
      }
      add_pip(requirement);
    }
  }

  void add_pip(const python::Requirement& requirement) {
    wanted_.pip.push_back(requirement.str());
    if (std::string source = sources_.source_of(requirement.project()); !source.empty()) {
      wanted_.pip_sources[wanted_.pip.back()] = std::move(source);
    }
  }

  void take_place(const Value& entry) {
    const bool editable = entry.text().starts_with("-e ");
    std::string place = entry.text().substr(editable ? 3 : 0);
    if (contains(place, "://")) {
      const std::string plain = contains(place, "ssh://") ? place : fetch::without_credentials(place);
      if (plain != place) drop("the credentials of " + plain, "they belong in ~/.netrc");
      if (editable) result_.guessed.push_back(plain + " is not editable; clone it for that");
      wanted_.pip.push_back(secrets_ == Secrets::drop ? fetch::censored(plain) : plain);
      if (wanted_.pip.back() != plain) drop("the token in " + plain, "write it into the manifest in place of ***");
      return;
    }
    const fs::path beside = fs::absolute(entry.location().file).parent_path();
    if (!place.starts_with('/')) {
      place = (beside / replace_all(place, "\\", "/")).lexically_normal().lexically_relative(directory_).string();
    }
    wanted_.pip.push_back(fmt::format("{}{}{}", editable ? "-e " : "",
                                      place.starts_with('.') || place.starts_with('/') ? "" : "./", place));
  }

  /// The URL of a framework's index, or of a team's copy of one, names the build.
  void read_cuda_of(const std::string& url) {
    if (!contains(url, "pytorch") && !contains(url, "paddle") && !contains(url, "jax")) return;
    const std::string cuda = cuda_in(cut(cut(url, "://").second, "/").second);
    if (!cuda.empty()) state("cuda", cuda, Weight::index);
  }

  const recipe::RecipeIndex recipes_ = recipe::RecipeIndex::built_in();
  python::MarkerEnvironment on_linux_ = linux_markers();
  const Listing listing_;
  const fs::path directory_;
  const Secrets secrets_;
  bool is_export_ = false;
  std::map<std::string, Weight> weights_;
  Wanted wanted_;
  Imported result_;
  SourceImporter sources_;
};

}  // namespace

Imported import_file(const fs::path& file, const fs::path& directory, Secrets secrets) {
  return Importer(file, (fs::absolute(directory.empty() ? "." : directory) / "x").lexically_normal().parent_path(),
                  secrets)
      .run();
}

}  // namespace gpuenv::interop
