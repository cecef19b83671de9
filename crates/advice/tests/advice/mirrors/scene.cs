// Arrays need AllowUnsafeBlocks.
using System.Runtime.InteropServices;

[StructLayout(LayoutKind.Explicit, Size = 12, Pack = 1)]
public struct Range
{
    [FieldOffset(0)] public double start; // double
    [FieldOffset(8)] public float length; // float
}

[StructLayout(LayoutKind.Explicit, Size = 4, Pack = 1)]
public struct Flags
{
    [FieldOffset(0)] public uint bits0; // uint
    public uint lit
    {
        get { return unchecked((uint)(((ulong)bits0 << 63) >> 63)); }
        set { bits0 = unchecked((uint)((bits0 & ~0x1UL) | (((ulong)value << 0) & 0x1UL))); }
    }
    public int bias
    {
        get { return unchecked((int)(((long)bits0 << 58) >> 59)); }
        set { bits0 = unchecked((uint)((bits0 & ~0x3eUL) | (((ulong)value << 1) & 0x3eUL))); }
    }
}

[StructLayout(LayoutKind.Explicit, Size = 36, Pack = 1)]
public unsafe struct FloatArray3
{
    public const int Length = 3;
    [FieldOffset(0)] private fixed byte bytes[36];

    public ref float this[int index]
    {
        get
        {
            if ((uint)index >= Length) throw new System.IndexOutOfRangeException();
            fixed (byte* start = bytes) return ref *(float*)(start + index * 16);
        }
    }
}

[StructLayout(LayoutKind.Explicit, Size = 28, Pack = 1)]
public unsafe struct Vector3Array2
{
    public const int Length = 2;
    [FieldOffset(0)] private fixed byte bytes[28];

    public ref System.Numerics.Vector3 this[int index]
    {
        get
        {
            if ((uint)index >= Length) throw new System.IndexOutOfRangeException();
            fixed (byte* start = bytes) return ref *(System.Numerics.Vector3*)(start + index * 16);
        }
    }
}

[StructLayout(LayoutKind.Explicit, Size = 8, Pack = 1)]
public struct Int2
{
    [FieldOffset(0)] public int X;
    [FieldOffset(4)] public int Y;
}

// nothing takes no room.
[StructLayout(LayoutKind.Explicit, Size = 112, Pack = 1)]
public struct Scene
{
    [FieldOffset(0)] public FloatArray3 weights; // float[3]
    [FieldOffset(36)] public System.Numerics.Vector2 type; // float2
    [FieldOffset(48)] public Range range; // Range
    [FieldOffset(60)] public float near; // float
    [FieldOffset(64)] public Vector3Array2 warp; // row_major float2x3
    [FieldOffset(96)] public Flags flags; // Flags
    [FieldOffset(100)] public Int2 @event; // int2
}

[StructLayout(LayoutKind.Explicit, Size = 16, Pack = 1)]
public struct ranges
{
    [FieldOffset(0)] public double start; // double
    [FieldOffset(8)] public float length; // float
}
