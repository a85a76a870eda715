//===- Arrow.cpp - Fuzzes the import of Arrow arrays and streams ----------===//
//
// An input is a list of choices. Each buffer is null or has exactly the size
// that the C data interface implies, and holds anything; counts may be wrong.
// tw.Strings must read or refuse the column, and release each part once.
//
//===----------------------------------------------------------------------===//

#include "Arrow.h"
#include "EmbeddedPython.h"

#include <cstring>
#include <deque>
#include <fuzzer/FuzzedDataProvider.h>

using namespace tweeze::python;

static constexpr const char *kConsumer = R"(
import types
import tweeze as tw

def consume(fill, *capsules):
    if len(capsules) == 2:
        column = types.SimpleNamespace(__arrow_c_array__=lambda: capsules)
    else:
        column = types.SimpleNamespace(__arrow_c_stream__=lambda: capsules[0])
    try:
        strings = tw.Strings(column, fill_null=fill)
    except (ValueError, TypeError, MemoryError):
        return
    assert len(strings.as_bytes().tolist()) == len(strings)
    try:
        strings.__arrow_c_array__()
    except UnicodeDecodeError:
        assert strings.is_text
)";

static constexpr const char *kFormats[] = {"u",
                                           "z",
                                           "U",
                                           "Z",
                                           "vu",
                                           "vz",
                                           "n",
                                           "w:3",
                                           "w:0",
                                           "w:",
                                           "w:-1",
                                           "w:4611686018427387904",
                                           "w:99999999999999999999",
                                           "c",
                                           "C",
                                           "s",
                                           "S",
                                           "i",
                                           "I",
                                           "l",
                                           "L",
                                           "g",
                                           "+s",
                                           ""};
static constexpr int64_t kMaxBufferSize = 1 << 12;
static constexpr int64_t kMax = std::numeric_limits<int64_t>::max();

/// How many schemas, arrays and streams are yet to be released.
static int numLive = 0;

namespace {
/// What one array owns, and frees when it is released.
struct Buffers {
  std::deque<std::vector<char>> storage;
  std::vector<const void *> pointers;
  ArrowArray dictionary{};
};

class Producer {
public:
  Producer(const uint8_t *data, size_t size) : choices(data, size) {
    do
      schemas.emplace_back().format = choices.PickValueInArray(kFormats);
    while (schemas.size() < 3 && getKeySize(schemas.back().format) != 0 &&
           !isRare());
    for (size_t i = 1; i < schemas.size(); ++i) {
      schemas[i - 1].dictionary = &schemas[i];
      schemas[i].release = [](ArrowSchema *) {};
    }
  }

  bool flip() { return choices.ConsumeBool(); }

  ArrowSchema makeSchema() {
    ++numLive;
    ArrowSchema schema = schemas.front();
    schema.release = [](ArrowSchema *self) {
      --numLive;
      self->release = nullptr;
    };
    return schema;
  }

  ArrowArray makeArray(size_t depth = 0) {
    auto *owned = new Buffers;
    ArrowArray array{};
    array.length = drawCount();
    array.offset = flip() ? drawCount() : 0;
    array.null_count = draw(-1, 2);
    addBuffers(schemas[depth].format, array, *owned);
    // Views take their last buffer for the sizes, so that one cannot just go.
    if (isRare())
      owned->pointers.resize(draw(0, schemas[depth].format[0] == 'v' ? 2 : 4));
    owned->pointers.shrink_to_fit();
    array.n_buffers = static_cast<int64_t>(owned->pointers.size());
    array.buffers = isRare() ? nullptr : owned->pointers.data();
    if (schemas[depth].dictionary && !isRare()) {
      owned->dictionary = makeArray(depth + 1);
      array.dictionary = &owned->dictionary;
    }

    ++numLive;
    array.private_data = owned;
    array.release = [](ArrowArray *self) {
      --numLive;
      if (self->dictionary)
        self->dictionary->release(self->dictionary);
      delete static_cast<Buffers *>(self->private_data);
      self->release = nullptr;
    };
    return array;
  }

  ArrowArrayStream makeStream() {
    ++numLive;
    return {[](ArrowArrayStream *self, ArrowSchema *schema) {
              if (of(self).isRare())
                return EIO;
              *schema = of(self).makeSchema();
              return 0;
            },
            [](ArrowArrayStream *self, ArrowArray *array) {
              if (of(self).isRare())
                return EIO;
              *array =
                  of(self).draw(0, 3) ? of(self).makeArray() : ArrowArray{};
              return 0;
            },
            [](ArrowArrayStream *self) {
              return of(self).flip() ? "\xFF went wrong" : nullptr;
            },
            [](ArrowArrayStream *self) {
              --numLive;
              self->release = nullptr;
            },
            this};
  }

private:
  static Producer &of(ArrowArrayStream *stream) {
    return *static_cast<Producer *>(stream->private_data);
  }

  static int64_t getKeySize(std::string_view format) {
    size_t index = format.size() == 1
                       ? std::string_view("cCsSiIlLg").find(format[0])
                       : std::string_view::npos;
    return index == std::string_view::npos ? 0 : std::min(1 << index / 2, 8);
  }

  int64_t draw(int64_t low, int64_t high) {
    return choices.ConsumeIntegralInRange(low, high);
  }
  bool isRare() { return draw(0, 31) == 31; }
  int64_t drawCount() {
    return isRare() ? choices.PickValueInArray<int64_t>(
                          {-1, -9, -kMax - 1, kMax / 2, kMax})
                    : draw(0, 20);
  }

  /// Adds a buffer of any bytes and alignment. Returns null, and adds that, if
  /// there can be none of this size.
  char *add(Buffers &owned, __int128 size) {
    char *data = nullptr;
    if (size >= 0 && size <= kMaxBufferSize && !isRare()) {
      int64_t padding = isRare() ? draw(1, 7) : 8;
      data = owned.storage.emplace_back(padding + size).data() + padding;
      if (flip())
        choices.ConsumeData(data, size);
    }
    owned.pointers.push_back(data);
    return data;
  }

  /// Overwrites the numbers in a buffer with mostly plausible ones.
  template <typename T, typename Next>
  void fill(char *buffer, __int128 count, Next next) {
    for (int64_t i = 0; buffer && i < count; ++i) {
      T value = isRare() ? choices.ConsumeIntegral<T>() : next(i);
      std::memcpy(buffer + i * sizeof(T), &value, sizeof(T));
    }
  }

  template <typename T>
  void addOffsets(Buffers &owned, __int128 end) {
    char *offsets = add(owned, (end + 1) * int64_t(sizeof(T)));
    T last = 0;
    fill<T>(offsets, end + 1, [&](int64_t) { return last += draw(0, 5); });
    if (offsets && end >= 0)
      std::memcpy(&last, offsets + end * sizeof(T), sizeof(T));
    add(owned, last);
  }

  void addViews(Buffers &owned, __int128 end) {
    // Size, prefix, buffer and offset.
    fill<int32_t>(add(owned, end * 16), end * 4,
                  [&](int64_t i) { return draw(0, i % 4 == 2 ? 2 : 20); });
    std::vector<int64_t> sizes(draw(0, 2));
    for (int64_t &size : sizes)
      add(owned, size = isRare() ? drawCount() : draw(0, 60));
    if (char *last = add(owned, sizes.size() * 8); last && !sizes.empty())
      std::memcpy(last, sizes.data(), sizes.size() * 8);
  }

  void addBuffers(std::string_view format, ArrowArray &array, Buffers &owned) {
    if (format == "n") {
      // So many nulls are valid, and would be read one by one.
      array.length = std::min<int64_t>(array.length, 100);
      return;
    }
    if (format.substr(0, 2) == "w:" &&
        std::strtoll(format.data() + 2, nullptr, 10) == 0)
      array.length = std::min<int64_t>(array.length, 100);
    __int128 end = __int128(array.offset) + array.length;
    add(owned, (end + 7) / 8);
    if (format == "u" || format == "z")
      addOffsets<int32_t>(owned, end);
    else if (format == "U" || format == "Z")
      addOffsets<int64_t>(owned, end);
    else if (format == "vu" || format == "vz")
      addViews(owned, end);
    else if (format.substr(0, 2) == "w:")
      add(owned, end * std::strtoll(format.data() + 2, nullptr, 10));
    else
      add(owned, end * getKeySize(format));
  }

  FuzzedDataProvider choices;
  /// The column's type, and then that of each dictionary.
  std::deque<ArrowSchema> schemas;
};
} // namespace

template <typename T>
static PyObject *makeCapsule(const T &value) {
  return PyCapsule_New(
      new T(value), getArrowCapsuleName<T>(), [](PyObject *capsule) {
        std::unique_ptr<T> owner(static_cast<T *>(
            PyCapsule_GetPointer(capsule, getArrowCapsuleName<T>())));
        if (owner->release)
          owner->release(owner.get());
      });
}

static PyObject *check(PyObject *result) {
  if (!result) {
    PyErr_Print();
    std::abort();
  }
  return result;
}

static PyObject *consume = nullptr;

// libFuzzer must find the module's counters before it starts.
extern "C" int LLVMFuzzerInitialize(int *, char ***) {
  mlir::tweeze::test::startPython();
  PyObject *names = PyModule_GetDict(PyImport_AddModule("__main__"));
  check(PyRun_String(kConsumer, Py_file_input, names, names));
  consume = PyDict_GetItemString(names, "consume");
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Producer producer(data, size);
  const char *fill = producer.flip() ? "fill" : nullptr;
  Py_DECREF(
      check(producer.flip()
                ? PyObject_CallFunction(consume, "yN", fill,
                                        makeCapsule(producer.makeStream()))
                : PyObject_CallFunction(consume, "yNN", fill,
                                        makeCapsule(producer.makeSchema()),
                                        makeCapsule(producer.makeArray()))));
  if (numLive != 0)
    PyGC_Collect();
  if (numLive != 0)
    Py_FatalError("a part of the column was not released exactly once");
  return 0;
}
