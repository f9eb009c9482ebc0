/** The SDK's notice of its own plans for Node 20 is nothing that a user of this command can act on. */
export function quietAwsSdk(): void {
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
}
