typedef enum { K_AUTO, K_FAST, K_EXACT } k_mode;
struct k_plan { int size; int stride; };
/** @brief Runs a plan.
 * @ingroup Run */
int k_run(struct k_plan *plan);
/** @brief Scales a value. */
int k_scale(int value, int factor);
/** @brief Waits for all work.
 * @deprecated Use k_sum. */
void k_wait(void);
/** @brief Adds values up.
 * @ingroup Sum */
int k_sum(const int *values, k_mode mode);
