typedef enum { K_FAST, K_EXACT } k_mode;
struct k_plan { int size; };
/** @brief Runs a plan.
 * @ingroup Run */
int k_run(struct k_plan *plan);
/** @brief Scales a value. */
int k_scale(int value);
/** @brief Stops all work. */
void k_stop(void);
/** @brief Waits for all work. */
void k_wait(void);
