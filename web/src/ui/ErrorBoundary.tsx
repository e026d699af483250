import { Component, type ReactNode } from "react";

type Props = {
  fallback: (error: Error) => ReactNode /** A change of it clears the error. */;
  resetOn?: string;
  children: ReactNode;
};

export class ErrorBoundary extends Component<Props, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  componentDidUpdate(previous: Props) {
    if (this.state.error && previous.resetOn !== this.props.resetOn) this.setState({ error: undefined });
  }

  render() {
    return this.state.error ? this.props.fallback(this.state.error) : this.props.children;
  }
}
