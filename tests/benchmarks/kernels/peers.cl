// Kernels of the corpus as a careful programmer writes them for a GPU: the same algorithm and group
// size, `int` indices, `restrict`, literal sizes, and no barrier that the algorithm does not need.
// Each buffer is followed by its extents.

#define ITEMS(x, y) __kernel __attribute__((reqd_work_group_size(x, y, 1)))
#define IN(type) const __global type* restrict
#define OUT(type) __global type* restrict
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)

// The ceiling, in the shape that suits a GPU and in the one that suits a CPU.
ITEMS(256, 1) void copy_by_items(IN(float4) x, OUT(float4) y) {
  y[get_global_id(0)] = x[get_global_id(0)];
}

ITEMS(1, 1) void copy_by_loops(IN(float16) x, OUT(float16) y) {
  const size_t first = get_global_id(0) * 1024;
  for (int k = 0; k < 1024; ++k) y[first + k] = x[first + k];
}

ITEMS(256, 1) void sum_sequential(IN(float) x, int n, OUT(float) sums, int count) {
  __local float partial[256];
  const int i = get_local_id(0), k = get_global_id(0);
  partial[i] = k < n ? x[k] : 0.0f;
  for (int s = 128; s > 0; s >>= 1) {
    SYNC();
    if (i < s) partial[i] += partial[i + s];
  }
  if (i == 0) sums[get_group_id(0)] = partial[0];
}

ITEMS(256, 1) void scan_hillis_steele(IN(int) x, int n, OUT(int) y, int count) {
  __local int sums[256];
  const int i = get_local_id(0), k = get_global_id(0);
  sums[i] = k < n ? x[k] : 0;
  for (int s = 1; s < 256; s *= 2) {
    SYNC();
    const int left = i >= s ? sums[i - s] : 0;
    SYNC();
    sums[i] += left;
  }
  if (k < n) y[k] = sums[i];
}

ITEMS(256, 1) void scan_brent_kung(IN(int) x, int n, OUT(int) y, int count) {
  __local int sums[256];
  const int i = get_local_id(0), own = get_global_id(0);
  sums[i] = own < n ? x[own] : 0;
  for (int stride = 1; stride < 256; stride *= 2) {
    SYNC();
    const int k = (i + 1) * 2 * stride - 1;
    if (k < 256) sums[k] += sums[k - stride];
  }
  for (int stride = 64; stride > 0; stride >>= 1) {
    SYNC();
    const int k = (i + 1) * 2 * stride - 1;
    if (k + stride < 256) sums[k + stride] += sums[k];
  }
  SYNC();
  if (own < n) y[own] = sums[i];
}

ITEMS(64, 1) void ring_exchange(IN(float) x, int n, OUT(float) y, int count) {
  __local float ring[64];
  const int i = get_local_id(0), k = get_global_id(0);
  float own = x[k];
  for (int trip = 0; trip < 12; ++trip) {
    ring[i] = own;
    SYNC();
    own = 0.5f * (own + ring[(i + 1) & 63]);
    SYNC();
  }
  y[k] = own;
}

ITEMS(256, 1) void stencil_1d(IN(float) x, int n, OUT(float) y, int count) {
  __local float tile[256 + 6];
  const int i = get_local_id(0), k = get_global_id(0);
  tile[i + 3] = k < n ? x[k] : 0.0f;
  if (i < 3) {
    tile[i] = k >= 3 && k - 3 < n ? x[k - 3] : 0.0f;
    tile[i + 3 + 256] = k + 256 < n ? x[k + 256] : 0.0f;
  }
  SYNC();
  float sum = 0.0f;
  for (int d = 0; d < 7; ++d) sum += tile[i + d];
  if (k < n) y[k] = sum;
}

ITEMS(16, 16)
void stencil_2d(IN(float) a, int rows, int columns, OUT(float) b, int b_rows, int b_columns) {
  __local float tile[18][18];
  const int ix = get_local_id(0), iy = get_local_id(1);
  const int left = get_group_id(0) * 16, top = get_group_id(1) * 16;
  for (uint k = iy * 16 + ix; k < 18 * 18; k += 256) {
    const uint y = top + k / 18 - 1, x = left + k % 18 - 1;
    tile[k / 18][k % 18] = y < rows && x < columns ? a[y * columns + x] : 0.0f;
  }
  SYNC();
  float sum = 0.0f;
  for (int dy = 0; dy < 3; ++dy) {
    for (int dx = 0; dx < 3; ++dx) sum += tile[iy + dy][ix + dx];
  }
  if (top + iy < rows && left + ix < columns) b[(top + iy) * columns + left + ix] = sum;
}

ITEMS(16, 16)
void transpose_tiled(IN(float) a, int rows, int columns, OUT(float) t, int t_rows, int t_columns) {
  __local float tile[16][17];
  const int ix = get_local_id(0), iy = get_local_id(1);
  const int left = get_group_id(0) * 16, top = get_group_id(1) * 16;
  if (top + iy < rows && left + ix < columns) tile[iy][ix] = a[(top + iy) * columns + left + ix];
  SYNC();
  if (left + iy < columns && top + ix < rows) t[(left + iy) * rows + top + ix] = tile[ix][iy];
}

ITEMS(16, 16)
void product_tiled(IN(float) a, int m, int depth, IN(float) b, int b_rows, int n, OUT(float) c,
                   int c_rows, int c_columns) {
  __local float a_tile[16][16], b_tile[16][16];
  const int ix = get_local_id(0), iy = get_local_id(1);
  const int column = get_global_id(0), row = get_global_id(1);
  float sum = 0.0f;
  for (int start = 0; start < depth; start += 16) {
    a_tile[iy][ix] = row < m && start + ix < depth ? a[row * depth + start + ix] : 0.0f;
    b_tile[iy][ix] = start + iy < depth && column < n ? b[(start + iy) * n + column] : 0.0f;
    SYNC();
#pragma unroll
    for (int k = 0; k < 16; ++k) sum += a_tile[iy][k] * b_tile[k][ix];
    SYNC();
  }
  if (row < m && column < n) c[row * n + column] = sum;
}

ITEMS(128, 1) void sort_bitonic(OUT(int) data, int n) {
  __local int keys[128];
  const int i = get_local_id(0), own = get_global_id(0);
  keys[i] = own < n ? data[own] : INT_MAX;
  for (int k = 2; k <= 128; k *= 2) {
    for (int j = k >> 1; j > 0; j >>= 1) {
      SYNC();
      const int partner = i ^ j;
      if (partner > i) {
        const int a = keys[i], b = keys[partner];
        if ((a > b) == ((i & k) == 0)) {
          keys[i] = b;
          keys[partner] = a;
        }
      }
    }
  }
  SYNC();
  if (own < n) data[own] = keys[i];
}

ITEMS(64, 1) void n_body(IN(float4) bodies, int n, OUT(float) potential, int count) {
  __local float4 tile[64];
  const int i = get_local_id(0), body = get_global_id(0);
  const float4 own = bodies[min(body, n - 1)];
  float sum = 0.0f;
  for (int start = 0; start < n; start += 64) {
    if (start + i < n) tile[i] = bodies[start + i];
    SYNC();
    const int end = min(64, n - start);
    for (int k = 0; k < end; ++k) {
      const float4 other = tile[k], r = other - own;
      sum += other.w * rsqrt(r.x * r.x + r.y * r.y + r.z * r.z + 1.0f);
    }
    SYNC();
  }
  if (body < n) potential[body] = sum;
}

ITEMS(64, 1) void softmax(IN(float) x, int rows, int columns, OUT(float) y, int y_rows, int width) {
  __local float scratch[64];
  const int i = get_local_id(0), row = get_group_id(0) * columns;
  float own = -INFINITY;
  for (int k = i; k < columns; k += 64) own = fmax(own, x[row + k]);
  scratch[i] = own;
  for (int s = 32; s > 0; s >>= 1) {
    SYNC();
    if (i < s) scratch[i] = fmax(scratch[i], scratch[i + s]);
  }
  SYNC();
  const float top = scratch[0];
  own = 0.0f;
  for (int k = i; k < columns; k += 64) own += exp(x[row + k] - top);
  SYNC();
  scratch[i] = own;
  for (int s = 32; s > 0; s >>= 1) {
    SYNC();
    if (i < s) scratch[i] += scratch[i + s];
  }
  SYNC();
  const float total = scratch[0];
  for (int k = i; k < columns; k += 64) y[row + k] = exp(x[row + k] - top) / total;
}

ITEMS(128, 1) void histogram_local(IN(uchar) x, int n, __global uint* bins, int count) {
  __local uint own[256];
  const int i = get_local_id(0), stride = get_global_size(0);
  own[i] = own[i + 128] = 0;
  SYNC();
  for (int k = get_global_id(0); k < n; k += stride) atomic_inc(&own[x[k]]);
  SYNC();
  atomic_add(&bins[i], own[i]);
  atomic_add(&bins[i + 128], own[i + 128]);
}
