//===- DeclarationsTest.cpp - The driver's API against cuda.h -------------===//

#include "Driver.h"

#include "gtest/gtest.h"

#include <cstddef>
#include <cuda.h>
#include <type_traits>

using namespace mlir::tweeze::runtime::cuda;

/// Describes how a value is passed, and what it points to.
template <typename T>
static std::string describe() {
  using Pointee = std::remove_pointer_t<T>;
  if constexpr (!std::is_pointer_v<T>)
    return "i" + std::to_string(sizeof(T) * 8);
  else if constexpr (std::is_scalar_v<Pointee>)
    return describe<Pointee>() + "*";
  else
    return "handle";
}

template <typename Result, typename... Parameters>
static std::vector<std::string> describe(Result (*)(Parameters...)) {
  return {describe<Result>(), describe<Parameters>()...};
}

#define EXPANDED_NAME(name) #name

TEST(Declarations, SymbolsAndSignaturesAreThoseOfCudaH) {
#define CHECK_FUNCTION(name, suffix, ...)                                      \
  EXPECT_STREQ(#name suffix, EXPANDED_NAME(name));                             \
  EXPECT_EQ(describe(static_cast<DriverResult (*)(__VA_ARGS__)>(nullptr)),     \
            describe(static_cast<decltype(&(name))>(nullptr)))                 \
      << #name;
  TWEEZE_DRIVER_FUNCTIONS(CHECK_FUNCTION)
}

TEST(Declarations, ConstantsAreThoseOfCudaH) {
  EXPECT_EQ(kSuccess, CUDA_SUCCESS);
  EXPECT_EQ(kErrorOutOfMemory, CUDA_ERROR_OUT_OF_MEMORY);
  EXPECT_EQ(kErrorNoDevice, CUDA_ERROR_NO_DEVICE);
  EXPECT_EQ(kAttributeMultiprocessorCount,
            CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  EXPECT_EQ(kAttributeCapabilityMajor,
            CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  EXPECT_EQ(kAttributeCapabilityMinor,
            CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  EXPECT_EQ(kAttributeMemoryPoolsSupported,
            CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED);
  EXPECT_EQ(kPointerAttributeMemoryType, CU_POINTER_ATTRIBUTE_MEMORY_TYPE);
  EXPECT_EQ(kPointerAttributeDeviceOrdinal,
            CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL);
  EXPECT_EQ(kPoolAttributeReleaseThreshold, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD);
  EXPECT_EQ(kAllocationTypePinned, CU_MEM_ALLOCATION_TYPE_PINNED);
  EXPECT_EQ(kLocationTypeDevice, CU_MEM_LOCATION_TYPE_DEVICE);
  EXPECT_EQ(kJitErrorLogBuffer, CU_JIT_ERROR_LOG_BUFFER);
  EXPECT_EQ(kJitErrorLogBufferSize, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
  EXPECT_EQ(kEventDisableTiming, CU_EVENT_DISABLE_TIMING);
}

TEST(Declarations, PoolPropertiesAreLaidOutAsInCudaH) {
  EXPECT_EQ(sizeof(PoolProperties), sizeof(CUmemPoolProps));
  EXPECT_EQ(offsetof(PoolProperties, locationType),
            offsetof(CUmemPoolProps, location.type));
  EXPECT_EQ(offsetof(PoolProperties, locationId),
            offsetof(CUmemPoolProps, location.id));
}
