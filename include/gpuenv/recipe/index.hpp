#pragma once

#include <map>
#include <set>

#include "gpuenv/base/embedded.hpp"
#include "gpuenv/nvidia/fit.hpp"
#include "gpuenv/os/file.hpp"
#include "gpuenv/recipe/extension.hpp"
#include "gpuenv/recipe/messages.hpp"
#include "gpuenv/recipe/recipe.hpp"
#include "gpuenv/recipe/toolkit.hpp"

namespace gpuenv::recipe {

/// All recipes and tables: those compiled in, and over them a team's own. A built-in recipe's releases are
/// read at first use, which most commands are spared; so one thread at a time may use a book.
class RecipeIndex {
 public:
  static RecipeIndex built_in();
  /// Reads every .yaml file under `directory`. A recipe replaces the one of its name; a table adds rows.
  void add_directory(const fs::path& directory);

  [[nodiscard]] const std::map<std::string, Recipe>& all() const;
  /// One that exists.
  [[nodiscard]] const Recipe& recipe(const std::string& name) const;
  /// By its own name or that of one of its projects. Null when there is none.
  [[nodiscard]] const Recipe* framework(std::string_view name) const;
  [[nodiscard]] Strings framework_names() const;
  /// Lists the components, each after those that it needs.
  [[nodiscard]] const Strings& component_names() const { return recipe::component_names(); }

  /// By project.
  [[nodiscard]] const std::map<std::string, Extension>& extensions() const { return extensions_; }
  /// Null when there is none.
  [[nodiscard]] const Extension* extension(const std::string& project) const;
  [[nodiscard]] const Compiler* compiler(const NumericVersion& cuda) const;
  /// A team's own first.
  [[nodiscard]] const std::vector<Archive>& archives() const;
  /// A team's own first.
  [[nodiscard]] const std::vector<Message>& messages() const;

  /// The minor versions of Python that a plan chooses from.
  [[nodiscard]] const std::set<NumericVersion>& pythons() const { return pythons_; }

  /// What a release needs of a driver and a GPU. `platform` is the driver's.
  [[nodiscard]] nvidia::Needs needs(const Recipe& recipe, const Release& release, Platform platform) const;
  /// Each CUDA version with the driver that came with it, oldest first.
  [[nodiscard]] std::vector<std::pair<NumericVersion, NumericVersion>> cuda_drivers(Platform platform) const;
  /// The oldest driver with all of `cuda`'s features.
  [[nodiscard]] std::optional<NumericVersion> own_driver(const NumericVersion& cuda, Platform platform) const;
  /// The oldest driver that can start `cuda`.
  [[nodiscard]] std::optional<NumericVersion> driver_floor(const NumericVersion& cuda, Platform platform) const;

  /// From a capability or a name as people type it. An unknown name has no capability.
  [[nodiscard]] nvidia::Gpu identify_gpu(std::string_view typed) const;
  /// Those of the known GPUs that a platform can have.
  [[nodiscard]] std::set<nvidia::Capability> capabilities(Platform platform) const;
  /// The name on Python indexes of what a conda package installs.
  [[nodiscard]] std::string project_of(const std::string& conda_name) const;

 private:
  struct Drivers {
    std::optional<NumericVersion> on_linux;
    std::optional<NumericVersion> on_windows;
    [[nodiscard]] const std::optional<NumericVersion>& on(Platform platform) const {
      return is_linux(platform) ? on_linux : on_windows;
    }
  };

  void add(Value document, bool built_in);
  void add_tables(const Value& document);

  mutable std::map<std::string, Recipe> recipes_;
  mutable std::map<std::string, Value> unread_;  // the documents of those that lack their releases
  mutable std::vector<Message> messages_;
  mutable std::vector<EmbeddedFile> unread_messages_;
  std::map<NumericVersion, Drivers> toolkit_drivers_;
  std::map<std::uint64_t, Drivers> family_drivers_;  // by CUDA major: minor-version compatibility
  std::map<std::string, nvidia::Capability> gpus_;
  TextMap projects_;
  std::set<NumericVersion> pythons_;
  std::map<std::string, Extension> extensions_;
  std::vector<Compiler> compilers_;
  mutable std::vector<Archive> archives_;
  mutable std::vector<Value> unread_archives_;
};

}  // namespace gpuenv::recipe
