int main(void) { return k_run(0); }
