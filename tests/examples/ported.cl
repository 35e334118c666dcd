__kernel void smooth(__global const float* x, __global float* y, int n) {
  __local float tile[66];
  int i = get_local_id(0);
  int k = get_global_id(0);
  float centre = k < n ? x[k] : 0;

  tile[i + 1] = centre;
  if (i == 0) tile[0] = k > 0 ? x[k - 1] : 0;
  if (i == 63) tile[65] = k + 1 < n ? x[k + 1] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  if (k >= n) return;
  y[k] = (tile[i] + tile[i + 2]) * 0.25f + centre * 0.5f;
}
