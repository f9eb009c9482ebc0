import type { LogEvent } from '../../log.js';
import type { LeaveOut } from '../format.js';

/** The events of messages in any dialect, mixed or not, in order. They have no ids yet. */
export function eventsOfMessages(_messages: readonly unknown[], _leaveOut: LeaveOut): LogEvent[] {
  return [];
}
