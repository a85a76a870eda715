//===- Call.cpp - Calls into code that was compiled ahead of time ---------===//
//
// Every member of the structs in a generated header takes one 8-byte word:
//
//   numbers:  data, ownership, shape...
//   strings:  begins, ends, bytes, numBytes, ownership, shape...
//
//===----------------------------------------------------------------------===//

#include "Runtime/Aot/Call.h"

#include "Runtime/Aot/CpuFeatures.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <memory>
#include <utility>

using namespace mlir::tweeze;
using namespace mlir::tweeze::runtime;
using namespace mlir::tweeze::runtime::aot;

namespace {
using Words = std::vector<int64_t>;

/// What an outcome keeps alive.
struct Holdings {
  std::vector<std::shared_ptr<void>> buffers;
  std::string message;
  status::Details details;

  void *adopt(void *buffer, size_t size) {
    buffers.emplace_back(buffer, [size](void *pointer) {
      getHostAllocator().deallocate(pointer, size);
    });
    return buffer;
  }
};

/// A contiguous tensor on the host.
struct Array {
  int64_t address;
  int64_t ownership;
  Words shape;
};

/// One call: lays the arguments out in slots, and takes the results from them.
class Call {
public:
  Call(Holdings &holdings, CallScope &scope, Transfers *transfers)
      : holdings(holdings), scope(scope), transfers(transfers) {}

  /// Returns what is wrong with the argument, or null.
  const char *addArgument(const Type &type, const void *parameter);
  /// Returns the status record.
  Words run(const Function &function);
  Words takeResult(const Type &type);

private:
  struct Argument {
    int64_t onHost;
    int64_t passed;
  };

  const char *addArray(int64_t address, const Words &shape,
                       const Type &element);
  Array takeArray(int64_t rank, const Type &element);
  void *allocateOnHost(size_t size);

  Holdings &holdings;
  CallScope &scope;
  Transfers *transfers;
  std::vector<uint64_t> argumentSlots;
  std::vector<uint64_t> resultSlots;
  const uint64_t *nextResult = nullptr;
  /// The address of each is its `base`.
  std::deque<Argument> arguments;
};
} // namespace

static constexpr Type kOffset{{1, sizeof(int64_t)}, 0, 0, nullptr};
static constexpr Type kByte{{1, 1}, 0, 0, nullptr};

static bool isString(const Type &type) { return type.parts.size == 0; }

static int64_t toWord(const void *pointer) {
  return reinterpret_cast<intptr_t>(pointer);
}

static char *toPointer(int64_t word) { return reinterpret_cast<char *>(word); }

/// Returns the bytes in a tensor, or nothing if no tensor has such a shape.
static std::optional<int64_t> getSize(const Words &shape, const Type &element) {
  int64_t size = element.parts.size * element.parts.count;
  for (int64_t extent : shape)
    if (extent < 0 ||
        __builtin_mul_overflow(size, std::max<int64_t>(extent, 1), &size))
      return std::nullopt;
  return std::count(shape.begin(), shape.end(), 0) != 0 ? 0 : size;
}

const char *Call::addArray(int64_t address, const Words &shape,
                           const Type &element) {
  std::optional<int64_t> size = getSize(shape, element);
  if (!size)
    return "has an extent that is negative or too large";
  if (*size != 0 && (address == 0 || address % element.parts.size != 0))
    return "has a pointer that is null or misaligned";

  int64_t passed = address;
  if (transfers) {
    passed = toWord(scope.allocate(*size));
    transfers->upload(toPointer(passed), toPointer(address), *size);
  }
  arguments.push_back({address, passed});
  Words strides(shape.size(), 1);
  for (size_t dim = shape.size(); dim > 1; --dim)
    strides[dim - 2] = strides[dim - 1] * shape[dim - 1];
  slots::appendTensor(argumentSlots, &arguments.back(), toPointer(passed),
                      shape, strides);
  return nullptr;
}

const char *Call::addArgument(const Type &type, const void *parameter) {
  Words words((isString(type) ? 5 : 2) + type.rank);
  std::memcpy(words.data(), parameter, words.size() * sizeof(int64_t));
  Words shape(words.end() - type.rank, words.end());
  for (int64_t dim = 0; dim < type.rank; ++dim)
    if (type.shape[dim] >= 0 && type.shape[dim] != shape[dim])
      return "has an extent that differs from the static one of its type";

  if (isString(type)) {
    for (int64_t spans : {words[0], words[1]})
      if (const char *problem = addArray(spans, shape, kOffset))
        return problem;
    return addArray(words[2], {words[3]}, kByte);
  }
  if (type.isScalar == 0)
    return addArray(words[0], shape, type);
  if (words[0] == 0)
    return "has a pointer that is null";
  slots::appendScalar(argumentSlots, toPointer(words[0]), type.parts);
  return nullptr;
}

Words Call::run(const Function &function) {
  for (int64_t i = 0; i < function.numResults; ++i)
    resultSlots.resize(
        resultSlots.size() +
        slots::countForAny(function.types[function.numArguments + i].rank));
  nextResult = resultSlots.data();
  Words record(function.statusSize);
  if (!scope.getInterruption())
    function.entry->load()(argumentSlots.data(), resultSlots.data(),
                           record.data());
  return record;
}

void *Call::allocateOnHost(size_t size) {
  if (void *buffer = getHostAllocator().allocate(size))
    return holdings.adopt(buffer, size);
  scope.interrupt(FailureKind::OutOfMemory,
                  "cannot allocate " + std::to_string(size) + " bytes");
  return nullptr;
}

Array Call::takeArray(int64_t rank, const Type &element) {
  auto [base, data, shape] = slots::takeTensor(nextResult, rank);
  Array array{toWord(data), TWEEZE_AOT_OWNED, Words(shape, shape + rank)};
  for (const Argument &argument : arguments)
    if (&argument == base)
      return {argument.onHost + (array.address - argument.passed),
              TWEEZE_AOT_BORROWED, array.shape};

  if (transfers) {
    size_t size = getSize(array.shape, element).value_or(0);
    void *copy = allocateOnHost(size);
    transfers->download(copy, toPointer(array.address), size);
    array.address = toWord(copy);
  } else if (std::optional<size_t> size = scope.release(base)) {
    holdings.adopt(base, *size);
  } else if (std::none_of(holdings.buffers.begin(), holdings.buffers.end(),
                          [base = base](const auto &held) {
                            return held.get() == base;
                          })) {
    array.ownership = TWEEZE_AOT_CONSTANT;
  }
  return array;
}

Words Call::takeResult(const Type &type) {
  if (type.isScalar != 0) {
    void *element = allocateOnHost(type.parts.size * type.parts.count);
    if (element)
      slots::takeScalar(nextResult, element, type.parts);
    return {toWord(element), TWEEZE_AOT_OWNED};
  }

  Array first = takeArray(type.rank, isString(type) ? kOffset : type);
  Words words = {first.address, first.ownership};
  if (isString(type)) {
    Array ends = takeArray(type.rank, kOffset);
    Array bytes = takeArray(1, kByte);
    words = {first.address, ends.address, bytes.address, bytes.shape[0],
             bytes.ownership};
  }
  words.insert(words.end(), first.shape.begin(), first.shape.end());
  return words;
}

static void release(TweezeAotOutcome *outcome) {
  delete static_cast<Holdings *>(std::exchange(outcome->privateData, nullptr));
}

static int32_t report(TweezeAotOutcome &outcome, int64_t kind,
                      std::unique_ptr<Holdings> holdings) {
  auto view = [](const Words &list) {
    return TweezeAotList{list.data(), static_cast<int64_t>(list.size())};
  };
  const status::Details &details = holdings->details;
  outcome = {kind,
             holdings->message.c_str(),
             /*op=*/"",
             /*location=*/"",
             /*position=*/-1,
             view(details.coordinates),
             view(details.values),
             view(details.bound),
             release,
             /*privateData=*/nullptr};
  outcome.privateData = holdings.release();
  return static_cast<int32_t>(kind);
}

int32_t aot::refuse(TweezeAotOutcome *outcome, int32_t kind,
                    std::string message) {
  if (!outcome)
    return kind;
  return report(
      *outcome, kind,
      std::make_unique<Holdings>(Holdings{{}, std::move(message), {}}));
}

static int32_t reportFailure(TweezeAotOutcome &outcome,
                             const Function &function, const Words &record) {
  const Site &site = function.sites[record[status::kSiteSlot]];
  auto holdings = std::make_unique<Holdings>();
  holdings->details = status::readDetails(record.data());
  holdings->message = status::formatMessage(site.format, holdings->details);
  int32_t kind =
      report(outcome, record[status::kKindSlot], std::move(holdings));
  outcome.op = site.op;
  outcome.location = site.location;
  outcome.position = record[status::kPositionSlot];
  return kind;
}

/// Chooses the fastest variant that this processor runs, or says why none does.
static std::optional<std::string> chooseVariant(const Function &function) {
  std::string missing;
  for (int64_t i = function.numVariants; i-- > 0 && !*function.entry;)
    if ((missing = findMissingFeatures(function.variants[i].features)).empty())
      *function.entry = function.variants[i].entry;
  if (*function.entry)
    return std::nullopt;
  return std::string(function.name) + " was compiled for " +
         function.variants->cpu + ", but this processor lacks " + missing;
}

int32_t aot::call(const Function &function, void *const *parameters,
                  TweezeAotOutcome *outcome, CallScope &scope,
                  Transfers *transfers) {
  void *const *results = parameters + function.numArguments;
  if (!outcome ||
      std::count(parameters, results + function.numResults, nullptr) != 0)
    return refuse(outcome, TWEEZE_AOT_BAD_ARGUMENT,
                  std::string("a parameter of ") + function.name + " is null");

  if (std::optional<std::string> problem = chooseVariant(function))
    return refuse(outcome, TWEEZE_AOT_DEVICE, std::move(*problem));

  auto holdings = std::make_unique<Holdings>();
  Call call(*holdings, scope, transfers);
  for (int64_t i = 0; i < function.numArguments; ++i)
    if (const char *problem =
            call.addArgument(function.types[i], parameters[i]))
      return refuse(outcome, TWEEZE_AOT_BAD_ARGUMENT,
                    "argument " + std::to_string(i) + " of " + function.name +
                        " " + problem);

  Words record = call.run(function);
  std::vector<Words> taken;
  for (int64_t i = 0; i < function.numResults; ++i)
    if (!scope.getInterruption() && record[status::kKindSlot] == 0)
      taken.push_back(
          call.takeResult(function.types[function.numArguments + i]));
  if (transfers)
    transfers->wait();

  if (const auto &interruption = scope.getInterruption())
    return refuse(outcome, static_cast<int32_t>(interruption->kind),
                  interruption->message);
  if (record[status::kKindSlot] != 0)
    return reportFailure(*outcome, function, record);
  for (size_t i = 0; i < taken.size(); ++i)
    std::memcpy(results[i], taken[i].data(), taken[i].size() * sizeof(int64_t));
  return report(*outcome, TWEEZE_AOT_OK, std::move(holdings));
}

int32_t tweezeRtCallOnCpu(const Function *function, void *const *parameters,
                          TweezeAotOutcome *outcome) {
  CallScope scope(getHostAllocator());
  return call(*function, parameters, outcome, scope, /*transfers=*/nullptr);
}
