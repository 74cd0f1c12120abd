#include "import/importer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "gpuenv/fetch/url.hpp"
#include "gpuenv/manifest/manifest.hpp"
#include "import/manifest_draft.hpp"
#include "import/package_rules.hpp"
#include "import/source_importer.hpp"
#include "import/version_tags.hpp"

namespace gpuenv::interop {
namespace {

using lock::Ecosystem;

/// Turns "==1.2" and "1.2.*" into "1.2". A range is returned as it is.
std::string bare_version(std::string_view version) {
  if (version.starts_with("==")) version.remove_prefix(2);
  if (version.empty() || contains(version, ",") || !(is_digit(version.front()) || version == "*")) {
    return std::string(version);
  }
  while (version.ends_with('*') || version.ends_with('.')) version.remove_suffix(1);
  return std::string(version);
}

class Importer {
 public:
  Importer(DependencyFile declared, const fs::path& file, fs::path directory, Secrets secrets)
      : declared_(std::move(declared)),
        directory_(std::move(directory)),
        secrets_(secrets),
        result_{.dropped = declared_.dropped},
        sources_(declared_, directory_, secrets, draft_, result_) {
    on_linux_["python_version"] = recipes_.pythons().rbegin()->str();
    // `conda env export` writes each package as name=version=build, and ends with the key `prefix`.
    is_export_ = std::count_if(declared_.conda.begin(), declared_.conda.end(),
                               [](const Value& entry) {
                                 return std::count(entry.text().begin(), entry.text().end(), '=') == 2 &&
                                        !contains(entry.text(), "==");
                               }) > 2 ||
                 contains(declared_.dropped, "prefix: a manifest has no such key");
    draft_.file = file.filename().string();
    draft_.name = declared_.name;
    draft_.env = declared_.env;
  }

  ImportResult run() {
    for (const Value& entry : declared_.conda) take_conda(entry);
    for (const Value& entry : declared_.pip) take_pip(entry);
    for (const DeclaredIndex& index : declared_.indexes) read_cuda_of(fetch::redacted(index.url));
    sources_.drop_channels();
    for (const auto& [name, evidence] : evidence_) {
      // The framework's wheel decides a component such as cuDNN, unless the file asks for that component by name.
      const bool follows =
          name != "cuda" && name != "python" && evidence != Evidence::by_name && !result_.frameworks.empty();
      if (!follows) draft_.versions[name] = result_.versions[name];
    }
    std::erase_if(result_.versions, [](const auto& entry) { return entry.second.empty(); });
    write_manifest(draft_, recipes_.component_names(), directory_, result_);
    for (Strings* lines : {&result_.dropped, &result_.guessed}) {
      for (std::string& line : *lines) line = fetch::censored(line);
    }
    return std::move(result_);
  }

 private:
  void drop(std::string_view what, std::string_view why) {
    result_.dropped.push_back(fmt::format("{}: {}", what, why));
  }

  /// Records a version of Python or of a component. Of two versions that agree, such as "11" and "11.8", the more
  /// precise one is kept. Of two that disagree, the one with the stronger evidence is kept.
  void note_version(const std::string& name, std::string version, Evidence evidence) {
    if (const Strings parts = split(version, '.');
        name == "cuda" && parts.size() > 2 && NumericVersion::parse(version)) {
      version = parts[0] + "." + parts[1];
    }
    std::string& known = result_.versions[name];
    if (!known.empty() && !version.empty() && !known.starts_with(version) && !version.starts_with(known)) {
      const bool wins = evidence > evidence_[name];
      result_.guessed.push_back(
          fmt::format("{} {}, although the file also has {}", name, wins ? version : known, wins ? known : version));
      if (wins) known = version;
    } else if (version.size() > known.size()) {
      known = version;
    }
    evidence_[name] = std::max(evidence_[name], evidence);
  }

  /// Takes the versions out of a framework's build string or label, such as "py3.10_cuda11.8_cudnn8_0".
  void read_build(std::string_view text) {
    if (const std::string cuda = cuda_in(text); !cuda.empty()) note_version("cuda", cuda, Evidence::build);
    if (const std::string cudnn = version_after(text, "cudnn"); !cudnn.empty()) {
      note_version("cudnn", cudnn, Evidence::dependency);
    }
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

  /// With `leads`, the version replaces one that another of the framework's packages gave.
  void take_framework(const recipe::Recipe& recipe, std::string version, const std::string& extras, bool leads) {
    if (const auto exact = python::Version::parse(version)) {
      const std::string label = recipe.label_of(*exact);
      read_build(replace_all(label, ".post", "cu"));
      if (version.ends_with(label)) version.resize(version.size() - label.size());
    }
    auto known = std::find_if(result_.frameworks.begin(), result_.frameworks.end(),
                              [&](const ImportResult::Framework& each) { return each.name == recipe.name; });
    if (known == result_.frameworks.end()) known = result_.frameworks.insert(known, {recipe.name, version});
    if (known->version.empty() || (leads && !version.empty())) known->version = version;
    if (!extras.empty()) draft_.extras[recipe.name] = extras;
  }

  void take_conda(const Value& entry) {
    const auto spec = entry.parsed<conda::MatchSpec>("a conda package spec");
    const std::string& name = spec.name();
    const std::string version = bare_version(spec.field("version"));
    if (is_full_toolkit(name)) draft_.full_toolkit = true;
    if (const recipe::Recipe* recipe = framework_of(name)) {
      take_framework(*recipe, version, "", !is_secondary(name));
      read_build(spec.field("build"));
    } else if (name == "python") {
      note_version(name, version, Evidence::by_name);
    } else if (const auto found = component_of(name, Ecosystem::conda)) {
      note_version(found->component, version, found->evidence);
    } else if (const std::string reason = reason_to_drop(name, Ecosystem::conda, is_export_); !reason.empty()) {
      drop(entry.text(), reason);
    } else if (depends_on_a_framework(name)) {
      const bool is_number = !version.empty() && is_digit(version.front());
      std::string project = pypi_name_of_dependent(name);
      if (project.empty()) project = recipes_.pypi_name_of(name);
      draft_.pip.push_back(project + (is_number ? "==" : "") + version +
                           (is_number && split(version, '.').size() < 3 ? ".*" : ""));
      result_.guessed.push_back(draft_.pip.back() + " from PyPI, since conda's build would bring a second framework");
    } else {
      keep_conda(spec, version);
    }
  }

  void keep_conda(const conda::MatchSpec& spec, const std::string& version) {
    const std::string channel = sources_.source_of_channel(spec.field("channel"));
    const char* joint = version.empty() ? "" : is_digit(version.front()) && !contains(version, "|") ? "=" : " ";
    draft_.conda.push_back(
        fmt::format("{}{}{}{}{}", channel, channel.empty() ? "" : "::", spec.name(), joint, version));
    if (!spec.field("build").empty()) {
      drop(spec.name() + "'s build " + spec.field("build"), "builds differ between channels and systems");
    }
  }

  void take_pip(const Value& entry) {
    const std::string& text = entry.text();
    auto requirement = python::Requirement::parse(text);
    // In a conda environment, `pip freeze` names the paths on the machines that built conda's packages.
    if (requirement && requirement->url.starts_with("file:") &&
        !fs::exists(fetch::Url(requirement->url).without_fragment().local_path().value_or(""))) {
      result_.guessed.push_back(
          fmt::format("any version of {}, since its path is not on this machine", requirement->name));
      requirement->url.clear();
    }
    if (requirement && requirement->url.empty() && !text.ends_with(".whl") && !text.ends_with(".tar.gz")) {
      take_requirement(*requirement);
    } else if (text.find_first_of("/\\") != std::string::npos || text.starts_with('.') || text.starts_with("-e ") ||
               requirement) {
      take_direct(entry);
    } else {
      throw entry.is_not("a Python requirement")
          .with_hint(contains(text, "=") && !contains(text, "==") ? "pip writes a version after '=='" : "");
    }
  }

  void take_requirement(python::Requirement requirement) {
    const std::string project = requirement.project();
    const std::string version = bare_version(requirement.specifiers.str());
    if (const auto found = component_of(project, Ecosystem::pypi)) {
      note_version(found->component, version, found->evidence);
    }
    const recipe::Recipe* recipe = framework_of(project);
    if (recipe != nullptr && !is_unrelated_on_pypi(project) &&
        (!requirement.marker || requirement.marker->evaluate(on_linux_))) {
      if (has_cuda_in_name(project)) read_build(project);
      take_framework(*recipe, version, requirement.extras.empty() ? "" : "[" + join(requirement.extras, ",") + "]",
                     !is_secondary(project));
      if (!sources_.source_of(project).empty()) add_pip({requirement.name});
    } else if (const std::string reason = reason_to_drop(project, Ecosystem::pypi, is_export_);
               !reason.empty() || recipe != nullptr) {
      drop(requirement.str(), reason.empty() ? "it is for another system" : reason);
    } else {
      // The label of a package such as torchvision follows from the framework's build, so only its release is kept.
      if (const auto [release, label] = cut(version, "+");
          depends_on_a_framework(project) && (label.starts_with("cu") || label == "cpu")) {
        read_build(label);
        requirement.specifiers =
            python::SpecifierSet::parse(fmt::format("=={}", release)).value_or(python::SpecifierSet());
      }
      add_pip(requirement);
    }
  }

  void add_pip(const python::Requirement& requirement) {
    draft_.pip.push_back(requirement.str());
    if (std::string source = sources_.source_of(requirement.project()); !source.empty()) {
      draft_.pip_sources[draft_.pip.back()] = std::move(source);
    }
  }

  /// Takes a path or a URL. A relative path is rewritten to start from the manifest's directory.
  void take_direct(const Value& entry) {
    const bool editable = entry.text().starts_with("-e ");
    std::string location = entry.text().substr(editable ? 3 : 0);
    if (fetch::Url(location).has_scheme()) {
      const std::string plain = contains(location, "ssh://") ? location : fetch::without_credentials(location);
      if (plain != location) drop("the credentials of " + plain, "they belong in ~/.netrc");
      if (editable) result_.guessed.push_back(plain + " is not editable; clone it for that");
      draft_.pip.push_back(secrets_ == Secrets::drop ? fetch::censored(plain) : plain);
      if (draft_.pip.back() != plain) drop("the token in " + plain, "write it into the manifest in place of ***");
      return;
    }
    const fs::path beside = fs::absolute(entry.location().file).parent_path();
    if (!location.starts_with('/')) {
      location = (beside / replace_all(location, "\\", "/")).lexically_normal().lexically_relative(directory_).string();
    }
    draft_.pip.push_back(fmt::format("{}{}{}", editable ? "-e " : "",
                                     location.starts_with('.') || location.starts_with('/') ? "" : "./", location));
  }

  /// The URL of a framework's index, or of a team's copy of one, names the CUDA of its builds.
  void read_cuda_of(const std::string& url) {
    const auto is_named = [&](const std::string& source) { return contains(url, source); };
    if (std::ranges::none_of(manifest::framework_sources(), is_named)) return;
    const std::string cuda = cuda_in(cut(cut(url, "://").second, "/").second);
    if (!cuda.empty()) note_version("cuda", cuda, Evidence::index);
  }

  const recipe::RecipeIndex recipes_ = recipe::RecipeIndex::built_in();
  python::MarkerEnvironment on_linux_ = linux_markers();
  const DependencyFile declared_;
  const fs::path directory_;
  const Secrets secrets_;
  bool is_export_ = false;
  std::map<std::string, Evidence> evidence_;
  ManifestDraft draft_;
  ImportResult result_;
  SourceImporter sources_;
};

}  // namespace

ImportResult to_manifest(DependencyFile declared, const fs::path& file, const fs::path& directory, Secrets secrets) {
  return Importer(std::move(declared), file, directory, secrets).run();
}

}  // namespace gpuenv::interop
