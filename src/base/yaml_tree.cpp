#include "yaml_tree.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/mark.h>
#include <yaml-cpp/parser.h>

#include <map>
#include <sstream>
#include <utility>

namespace gpuenv {
namespace {

class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(std::deque<YamlNode>& nodes, std::vector<const YamlNode*>& documents)
      : nodes_(nodes), documents_(documents) {}

  void OnDocumentStart(const YAML::Mark& mark) override {
    // The parser takes a stray comma for an empty document, and would do so again and again.
    if (std::exchange(document_start_, mark.pos) == mark.pos) throw YAML::ParserException(mark, "unexpected character");
    anchors_.clear();
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add(YamlNode::Kind::null, mark, anchor); }
  void OnAlias(const YAML::Mark& /*mark*/, YAML::anchor_t anchor) override { attach(*anchors_.at(anchor)); }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& value) override {
    add(YamlNode::Kind::scalar, mark, anchor).scalar = value;
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open_.push_back(&add(YamlNode::Kind::sequence, mark, anchor));
  }
  void OnSequenceEnd() override { open_.pop_back(); }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open_.push_back(&add(YamlNode::Kind::map, mark, anchor));
  }
  void OnMapEnd() override { open_.pop_back(); }

 private:
  YamlNode& add(YamlNode::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    YamlNode& node = nodes_.emplace_back(YamlNode{kind, mark.line + 1});
    if (anchor != YAML::NullAnchor) anchors_[anchor] = &node;
    attach(node);
    return node;
  }

  void attach(const YamlNode& node) {
    if (!open_.empty()) {
      open_.back()->children.push_back(&node);
    } else if (node.kind != YamlNode::Kind::null) {
      documents_.push_back(&node);
    }
  }

  std::deque<YamlNode>& nodes_;
  std::vector<const YamlNode*>& documents_;
  std::vector<YamlNode*> open_;
  std::map<YAML::anchor_t, const YamlNode*> anchors_;
  int document_start_ = -1;
};

}  // namespace

YamlTree::YamlTree(const std::string& text) {
  std::istringstream input(text);
  YAML::Parser parser(input);
  TreeBuilder builder(nodes_, documents_);
  while (parser.HandleNextDocument(builder)) {
  }
}

}  // namespace gpuenv
