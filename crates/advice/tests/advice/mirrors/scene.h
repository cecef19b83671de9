#include <cstddef>
#include <cstdint>

#ifndef DXLENS_PADDED_ARRAY
#define DXLENS_PADDED_ARRAY
// An array in a cbuffer. The last element has no padding, since the next member may share its row.
template <typename T, std::size_t Count, std::size_t Padding>
struct PaddedArray {
    struct { T value; std::uint8_t padding[Padding]; } head[Count - 1];
    T last;

    T& operator[](std::size_t index) { return index < Count - 1 ? head[index].value : last; }
    const T& operator[](std::size_t index) const { return index < Count - 1 ? head[index].value : last; }
};
#endif

#pragma pack(push, 4)
struct Range {
    double start; // double
    float length; // float
};
#pragma pack(pop)
static_assert(offsetof(Range, start) == 0, "Range::start is misplaced");
static_assert(offsetof(Range, length) == 8, "Range::length is misplaced");
static_assert(sizeof(Range) == 12, "Range has the wrong size");

struct Flags {
    std::uint32_t lit : 1;
    std::int32_t bias : 5;
    std::uint32_t : 26;
};
static_assert(sizeof(Flags) == 4, "Flags has the wrong size");

// nothing takes no room.
struct Scene {
    PaddedArray<float, 3, 12> weights; // float[3]
    float type[2]; // float2
    std::uint8_t _pad44[4];
    Range range; // Range
    float near_; // float
    PaddedArray<float[3], 2, 4> warp; // row_major float2x3
    std::uint8_t _pad92[4];
    Flags flags; // Flags
    std::int32_t event[2]; // int2
    std::uint8_t _pad108[4];
};
static_assert(offsetof(Scene, weights) == 0, "Scene::weights is misplaced");
static_assert(offsetof(Scene, type) == 36, "Scene::type is misplaced");
static_assert(offsetof(Scene, range) == 48, "Scene::range is misplaced");
static_assert(offsetof(Scene, near_) == 60, "Scene::near_ is misplaced");
static_assert(offsetof(Scene, warp) == 64, "Scene::warp is misplaced");
static_assert(offsetof(Scene, flags) == 96, "Scene::flags is misplaced");
static_assert(offsetof(Scene, event) == 100, "Scene::event is misplaced");
static_assert(sizeof(Scene) == 112, "Scene has the wrong size");

struct ranges {
    double start; // double
    float length; // float
    std::uint8_t _pad12[4];
};
static_assert(offsetof(ranges, start) == 0, "ranges::start is misplaced");
static_assert(offsetof(ranges, length) == 8, "ranges::length is misplaced");
static_assert(sizeof(ranges) == 16, "ranges has the wrong size");
