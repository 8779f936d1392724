"""Every command and public function on a small input, a usual one and one ten times that.

Each module has `jobs(size, folder)`. It makes inputs of `size` times the usual, and yields a title with either the
arguments of a castlink command or a function to call. A job is done before the next is asked for.
"""
