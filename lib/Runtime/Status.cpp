//===- Status.cpp - Reading the failure record ----------------------------===//

#include "tweeze/Runtime/Status.h"

using namespace mlir::tweeze;

status::Details status::readDetails(const int64_t *record) {
  Details details;
  const int64_t *next = record + kHeaderSize;
  for (std::vector<int64_t> *list :
       {&details.coordinates, &details.values, &details.bound}) {
    int64_t length = *next++;
    list->assign(next, next + length);
    next += length;
  }
  return details;
}

template <typename T>
static std::string join(const std::vector<int64_t> &list) {
  std::string text;
  for (int64_t element : list)
    text +=
        (text.empty() ? "" : ", ") + std::to_string(static_cast<T>(element));
  return text;
}

std::string status::formatMessage(std::string_view format,
                                  const Details &details) {
  std::string message(format);
  auto substitute = [&](std::string_view field, const std::string &text) {
    for (size_t start = 0;
         (start = message.find(field, start)) != std::string::npos;)
      message.replace(start, field.size(), text);
  };
  substitute("{at}", join<int64_t>(details.coordinates));
  substitute("{values}", join<int64_t>(details.values));
  substitute("{uvalues}", join<uint64_t>(details.values));
  substitute("{bound}", join<int64_t>(details.bound));
  return message;
}
