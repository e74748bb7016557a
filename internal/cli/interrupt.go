package cli

// interruptibly waits for work, which may be blocked on a pipe or a terminal,
// only until Ctrl-C. After an error, do not touch what work writes to.
func (c *call) interruptibly(work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		return err
	case <-c.ctx.Done():
		return c.ctx.Err()
	}
}

// claimStdin refuses a second use of stdin.
func (c *call) claimStdin() error {
	if c.stdinUsed {
		return usagef("only one value can come from stdin")
	}
	c.stdinUsed = true
	return nil
}
