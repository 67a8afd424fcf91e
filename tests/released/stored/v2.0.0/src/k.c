REGISTER(k_run, CPU, float32)
REGISTER(k_run, CPU, float16)
REGISTER(k_sum, CPU, float32)
