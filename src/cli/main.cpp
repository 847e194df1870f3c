#include <fcntl.h>
#include <unistd.h>

#include "cli/command.hpp"
#include "output/terminal.hpp"
#include "util/interrupt.hpp"
#include "util/machine.hpp"

namespace {

/// If stdout were closed, the first file that we open would take its number, and the report would be written into it.
void fill_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
}

}  // namespace

int main(int count, char** words) {
  using namespace datavet;
  fill_closed_streams();
  catch_interrupts();
  raise_open_file_limit();
  try {
    return cli::run_command_line(cli::all_commands(), count, words);
  } catch (const Interrupted&) {
    die_by_interrupt();
  } catch (const std::bad_alloc&) {
    remark("the machine has no more memory to give");
  } catch (const std::exception& error) {
    remark(error.what());
  }
  return cli::could_not_run;
}
