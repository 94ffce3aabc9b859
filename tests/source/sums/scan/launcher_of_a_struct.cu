// says: values.length=n
// mistake: s|(values.length + 255) / 256|(values.length + 1) / 256|
struct Array {
    int *elements;
    int length;
};

__global__ void scan(int *data, int n) {
    for (int i = 1; blockIdx.x == (n - 1) / 256 && i < n; i++) data[i] += data[i - 1];
}

void scan_on_device(Array values) {
    int *data;
    cudaMalloc(&data, values.length * sizeof(int));
    cudaMemcpy(data, values.elements, values.length * sizeof(int), cudaMemcpyHostToDevice);
    scan<<<(values.length + 255) / 256, 1>>>(data, values.length);
    cudaMemcpy(values.elements, data, values.length * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(data);
}
