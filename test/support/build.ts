export default async function build() {
  // No test uses TLS, and reading these certificates slows the start of every Node process.
  delete process.env.NODE_EXTRA_CA_CERTS;
  await import('../../tools/compile.js');
}
