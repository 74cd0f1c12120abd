#pragma once

#include <deque>
#include <string>
#include <vector>

namespace gpuenv {

struct YamlNode {
  enum class Kind { null, scalar, sequence, map };

  Kind kind = Kind::null;
  int line = 0;
  std::string scalar;
  /// In a map, keys and values take turns. An alias is the very node of its anchor, so a node may contain itself.
  std::vector<const YamlNode*> children;
};

/// What yaml-cpp's parser reports about a text. yaml-cpp's own nodes would take thirty times the memory of the text,
/// which is too much for a lockfile with many targets.
class YamlTree {
 public:
  /// Bad syntax throws YAML::Exception.
  explicit YamlTree(const std::string& text);
  YamlTree(const YamlTree&) = delete;
  YamlTree& operator=(const YamlTree&) = delete;

  /// Lists the roots of the documents that are not empty.
  [[nodiscard]] const std::vector<const YamlNode*>& documents() const { return documents_; }

 private:
  std::deque<YamlNode> nodes_;
  std::vector<const YamlNode*> documents_;
};

}  // namespace gpuenv
