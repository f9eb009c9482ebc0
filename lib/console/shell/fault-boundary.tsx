import { Component, type ReactNode } from 'react';
import { Page } from '../ui/page.js';
import { Empty } from '../ui/states.js';

interface State {
  readonly fault?: Error;
}

/** Keeps the navigation when a page cannot be drawn, as when an upgrade has replaced the console's files. */
export class FaultBoundary extends Component<{ readonly children: ReactNode }, State> {
  override state: State = {};

  static getDerivedStateFromError(fault: Error): State {
    return { fault };
  }

  override render(): ReactNode {
    if (!this.state.fault) return this.props.children;
    const reload = (
      <button type="button" className="button" onClick={() => location.reload()}>
        Reload
      </button>
    );
    return (
      <Page title="This page could not be shown">
        <Empty title="Reload, and report it if it happens again." action={reload}>
          {this.state.fault.message}
        </Empty>
      </Page>
    );
  }
}
