#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "cli/command.hpp"
#include "util/interrupt.hpp"
#include "util/machine.hpp"
#include "util/text.hpp"

namespace {

/// If stdout were closed, the first file that we open would take its number, and the report would be written into it.
void fill_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
}

int give_up(std::string_view message) {
  std::string text = "datavet: ";
  for (const std::string_view line : datavet::split_lines(message)) text += datavet::printable(line) + "\n";
  std::fputs(text.c_str(), stderr);
  return datavet::cli::could_not_run;
}

}  // namespace

int main(int count, char** words) {
  using namespace datavet;
  fill_closed_streams();
  catch_interrupts();
  raise_open_file_limit();
  try {
    return cli::run_command_line({cli::check_command(), cli::explain_command(), cli::init_command()}, count, words);
  } catch (const Interrupted&) {
    die_by_interrupt();
  } catch (const std::bad_alloc&) {
    return give_up("the machine has no more memory to give");
  } catch (const std::exception& error) {
    return give_up(error.what());
  }
}
