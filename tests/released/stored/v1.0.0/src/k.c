REGISTER(k_run, CPU, float32)
