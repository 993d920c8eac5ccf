// A small JSON reader, so that the recorder builds with nothing but nvcc.
#pragma once

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

struct Json {
  enum class Kind { kNull, kBool, kNumber, kString, kList, kObject };

  Kind kind = Kind::kNull;
  double number = 0;
  // A string as written, escapes included: names are only compared and written back.
  std::string text;
  std::vector<Json> items;
  // An object's keys, one for each item.
  std::vector<std::string> keys;

  const Json* find(const std::string& key) const {
    for (size_t i = 0; i < keys.size(); ++i) {
      if (keys[i] == key && items[i].kind != Kind::kNull) return &items[i];
    }
    return nullptr;
  }
};

class JsonReader {
 public:
  static Json read(const std::string& text) {
    JsonReader reader(text);
    reader.take("\xEF\xBB\xBF");
    Json value = reader.value(0);
    reader.skip_space();
    if (reader.at_ < text.size()) reader.fail("the end of the file");
    return value;
  }

 private:
  static constexpr int kMaxDepth = 32;

  explicit JsonReader(const std::string& text) : text_(text) {}

  Json value(int depth) {
    if (depth > kMaxDepth) fail("less nesting");
    Json json;
    if (take("{")) {
      json.kind = Json::Kind::kObject;
      members(json, "}", depth);
    } else if (take("[")) {
      json.kind = Json::Kind::kList;
      members(json, "]", depth);
    } else if (text_[at_] == '"') {
      json.kind = Json::Kind::kString;
      json.text = quoted();
    } else if (take("true") || take("false")) {
      json.kind = Json::Kind::kBool;
    } else if (!take("null")) {
      char* end = nullptr;
      json.kind = Json::Kind::kNumber;
      json.number = std::strtod(&text_[at_], &end);
      if (end == &text_[at_] || !std::isfinite(json.number)) fail("a value");
      at_ = end - text_.data();
    }
    return json;
  }

  void members(Json& json, const std::string& close, int depth) {
    while (!take(close)) {
      if (json.kind == Json::Kind::kObject) {
        json.keys.push_back(quoted());
        if (!take(":")) fail("a colon");
      }
      json.items.push_back(value(depth + 1));
      if (take(close)) return;
      if (!take(",")) fail("a comma or " + close);
    }
  }

  std::string quoted() {
    if (!take("\"")) fail("a name in double quotes");
    const size_t start = at_;
    while (at_ < text_.size() && text_[at_] != '"') at_ += text_[at_] == '\\' ? 2 : 1;
    if (at_ >= text_.size()) fail("a closing quote");
    return text_.substr(start, at_++ - start);
  }

  bool take(const std::string& word) {
    skip_space();
    if (text_.compare(at_, word.size(), word) != 0) return false;
    at_ += word.size();
    return true;
  }

  void skip_space() {
    while (at_ < text_.size() && std::isspace(static_cast<unsigned char>(text_[at_]))) ++at_;
  }

  [[noreturn]] void fail(const std::string& expected) const {
    const auto end = text_.begin() + std::min(at_, text_.size());
    throw std::runtime_error("line " + std::to_string(std::count(text_.begin(), end, '\n') + 1) +
                             ": expected " + expected + " (the recorder reads JSON in UTF-8)");
  }

  const std::string& text_;
  size_t at_ = 0;
};
