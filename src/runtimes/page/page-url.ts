/** No such host exists: the driver answers for it. It is https, so that the page has all of `crypto`. */
export const PAGE_URL = 'https://runback.invalid/';
